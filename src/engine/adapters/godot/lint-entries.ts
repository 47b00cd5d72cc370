/** G8's rules on what the config says: ids, slots, gender and the set's folder. */
import { basename } from 'node:path'
import { counted } from '../../../shared/counted'
import type { GateFailure } from '../../../shared/reports'
import { didYouMean } from '../../core/names/nearest'
import { addStatements, type CatalogSource, catalogAdds, folderOfSet, mentions, USUAL_SLOTS } from './catalog-source'
import { accepts, usesOf } from './csharp-calls'
import type { Neighbour } from './neighbours'
import { type Exported, genderIndex } from './project'
import { type CatalogEntry, entriesOf } from './registration'

/** Reports ids that clash. Letter case is ignored, since ids name files and may be looked up without regard to it. */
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

/**
 * Finds the catalogue's entries that clash with the garment. One statement that names its file, or its set and slot, is
 * the garment's own earlier entry.
 */
function clashesInGame(
  { export: { set } }: Exported,
  { id, slot, path }: CatalogEntry,
  statements: string[],
): string[] {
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

/**
 * Checks the number of arguments in `lines`, the C# that `register` wrote, against the declaration of `Add`, or else
 * against the game's own calls.
 */
export function arityFaults(lines: string[], source: CatalogSource): GateFailure[] {
  const { declarations, calls } = catalogAdds(source)
  const lengths = [...new Set(calls.map(({ args }) => args.length))]
  const receivers = new Set(['', ...calls.map(({ receiver }) => receiver)])
  const fits = (count: number): boolean =>
    declarations.length > 0
      ? declarations.some((parameters) => accepts(parameters, count))
      : lengths.length === 0 || lengths.includes(count)
  const wrong = usesOf(lines.join('\n'), 'Add').calls.find(
    ({ receiver, args }) => receivers.has(receiver) && !fits(args.length),
  )
  if (!wrong) return []
  const expected =
    declarations.length > 0
      ? `the game declares ${declarations.map((parameters) => `Add(${parameters.map(({ name }) => name).join(', ')})`).join(' and ')}`
      : `the game's own have ${lengths.join(' or ')}`
  const detail = `The Add line has ${counted(wrong.args.length, 'argument')}, but ${expected}. Correct catalog.template, or remove it so that the game's form is followed.`
  return [{ part: 'catalog.template', rule: 'arity', detail }]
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

/** Checks the garment's gender against `bodies`, the files that it was fitted to and is worn by. */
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

/**
 * Compares the export's folder with the one that `BaseDirFor` gives. A difference only warns, since the game may add a
 * subfolder.
 */
export function folderWarnings(
  { export: { set } }: Exported,
  source: CatalogSource,
  dir: string | undefined,
): string[] {
  const known = folderOfSet(source, set)
  if (!dir || !known || known.replace(/\/$/, '') === dir) return []
  return [`The game looks for the set ${set} in ${known}, but it is exported to ${dir}.`]
}
