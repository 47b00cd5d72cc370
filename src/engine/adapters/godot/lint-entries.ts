/** G8's rules on what the config says: ids, slots, gender and the set's folder. */
import { basename } from 'node:path'
import type { GateFailure } from '../../../shared/reports'
import { didYouMean } from '../../core/names/nearest'
import { addStatements, type CatalogSource, folderOfSet, mentions } from './catalog-source'
import type { Neighbour } from './neighbours'
import { type Exported, genderIndex } from './project'
import { type Entry, entriesOf } from './registration'

const USUAL_SLOTS = [
  'Head',
  'Hair',
  'Face',
  'Neck',
  'Shoulders',
  'Body',
  'Back',
  'Arms',
  'Hands',
  'Waist',
  'Legs',
  'Feet',
  'Accessory',
]

/** Ids that differ in letter case alone clash wherever they name a file or are looked up loosely. */
export function idFaults(garment: Exported, neighbours: Neighbour[], source: CatalogSource): GateFailure[] {
  const own = entriesOf(garment)
  const others = neighbours.flatMap((other) =>
    entriesOf(other).map((entry) => ({ ...entry, owner: basename(other.configPath) })),
  )
  const statements = addStatements(source)
  return own.flatMap((entry, index) => {
    const rivals = [...own.slice(0, index).map((other) => ({ ...other, owner: `the slot ${other.slot}` })), ...others]
    const clashes = rivals
      .filter(({ id }) => id.toLowerCase() === entry.id.toLowerCase())
      .map(
        ({ id, owner }) =>
          `The id "${entry.id}" ${id === entry.id ? 'is also that' : `clashes with "${id}", the id`} of ${owner}.`,
      )
    return [...clashes, ...clashesInGame(garment, entry, statements)].map((detail) => ({
      part: entry.slot,
      rule: 'id',
      detail: `${detail} Set catalog.id.`,
    }))
  })
}

/** One statement that names our file, or our set and slot, is this very garment, registered earlier. */
function clashesInGame({ export: { set } }: Exported, { id, slot, path }: Entry, statements: string[]): string[] {
  const using = statements.filter((statement) => /"([^"]*)"/.exec(statement)?.[1].toLowerCase() === id.toLowerCase())
  const isOurs = (statement: string): boolean =>
    /\.glb"/i.test(statement)
      ? mentions(statement, basename(path))
      : mentions(statement, set) && mentions(statement, slot)
  const foreign = using.find((statement) => !isOurs(statement))
  if (foreign)
    return [`The game already gives the id "${id}" to another item: ${foreign.replace(/\s+/g, ' ').slice(0, 200)}`]
  return using.length > 1 ? [`The game registers the id "${id}" ${using.length} times.`] : []
}

export function slotFaults(garment: Exported, source: CatalogSource): GateFailure[] {
  const known = garment.catalog?.slots ?? source.slots ?? USUAL_SLOTS
  return entriesOf(garment)
    .filter(({ slot }) => !known.includes(slot))
    .map(({ slot }) => ({
      part: slot,
      rule: 'slot',
      detail: `The slot "${slot}" is unknown. ${didYouMean(slot, known) ?? ''} If the game has it, list its slots in catalog.slots.`,
    }))
}

/** `bodies` are the files that it was fitted to and is worn by. */
export function genderFaults({ export: { gender } }: Exported, bodies: string[]): GateFailure[] {
  const fault = (detail: string): GateFailure => ({ part: 'export.gender', rule: 'gender', detail })
  if (!/^(female|male|f|m)$/i.test(gender)) return [fault(`The game knows Female and Male, not "${gender}".`)]
  return [...new Set(bodies.map((path) => basename(path)))].flatMap((name) => {
    const words = name
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .split(/\P{L}+/u)
    const named = ['male', 'female'].filter((word) => words.includes(word))
    const isOther = named.length === 1 && genderIndex(named[0]) !== genderIndex(gender)
    return isOther ? [fault(`It is exported as ${gender}, but ${name} is a ${named[0]} body.`)] : []
  })
}

/** A warning alone, since the game may add a folder of its own to what `BaseDirFor` gives. */
export function folderWarnings(
  { export: { set } }: Exported,
  source: CatalogSource,
  dir: string | undefined,
): string[] {
  const known = folderOfSet(source, set)
  if (!dir || !known || known.replace(/\/$/, '') === dir) return []
  return [`The game looks for the set ${set} in ${known}, but it is exported to ${dir}.`]
}
