/** The lines that put a garment into the game's catalogue. */
import { basename, parse } from 'node:path'
import { asList } from '../../../shared/config/fields'
import { type CatalogSource, folderOfSet, identifierOf, readCatalogSource } from './catalog-source'
import { escapeString, fillTemplate } from './csharp'
import { type Learnt, learnAdd, learnBaseDir } from './learn-templates'
import { type Asset, assetsOf, type Exported, genderIndex, requireExport, resPath, type Subject } from './project'

const GUESSED_ADD: Learnt = {
  template: 'Add("{id}", "{name}", "{set}", "{slot}", "{gender}", "{file}");',
  guesses: ["No Add was found in the game's catalogue, so this line's form is a guess."],
}
const GUESSED_BASE_DIR: Learnt = {
  template: '"{set}" => "{dir}",',
  guesses: ["No case was found in the game's BaseDirFor, so this one's form is a guess."],
}
const PLACEHOLDER_FOLDER = 'res://PLACEHOLDER_OUT_DIR_IS_OUTSIDE_THE_GAME_REPO'

export interface CatalogEntry extends Asset {
  id: string
}

const asId = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}\p{M}]+/gu, '_')

export function entriesOf(garment: Exported): CatalogEntry[] {
  const { gender, set } = garment.export
  const [assets, given] = [assetsOf(garment), garment.catalog?.id]
  return assets.map((asset) => {
    const id = given && (assets.length > 1 ? `${given}_${asId(asset.slot)}` : given)
    return { ...asset, id: id ?? asId(`${gender}_${set}_${asset.slot}`) }
  })
}

/** Why the lines have a placeholder for the folder, if they do. */
function outsideNote(subject: Subject): string | undefined {
  const { out_dir } = requireExport(subject).export
  if (resPath(subject.gameDir, out_dir)) return undefined
  const why = subject.gameDir
    ? `is OUTSIDE the game repo (${subject.gameDir})`
    : 'is OUTSIDE any game repo that was found'
  return `export.out_dir (${out_dir}) ${why}, so the res:// path is a PLACEHOLDER. Export into the game and register again.`
}

export interface Registration {
  /** The content of `register.cs.txt`. */
  text: string
  /** The C# for each slot. */
  adds: string[]
  /** Sentences on what the game's catalogue did not explain. */
  guesses: string[]
  note?: string
}

/**
 * Builds the garment's catalogue lines from the config's template, else from the form of the catalogue's own lines,
 * else from a guess.
 */
export function registrationOf(subject: Subject, source: CatalogSource = readCatalogSource(subject)): Registration {
  const garment = requireExport(subject)
  const { catalog = {}, name, export: target } = garment
  const dir = resPath(subject.gameDir, target.out_dir) ?? PLACEHOLDER_FOLDER
  const entries = entriesOf(garment)
  function linesFor(
    key: 'template' | 'base_dir_template',
    learnt: Learnt,
    some: CatalogEntry[],
  ): { code: string[]; guesses: string[] } {
    const given = asList(catalog[key]).join('\n')
    const where = { file: subject.configPath, place: `catalog.${key}` }
    const code = some.map((entry) => fillTemplate(given || learnt.template, valuesOf(garment, entry, dir), where))
    return { code, guesses: given || code.length === 0 ? [] : learnt.guesses }
  }
  const isKnown =
    folderOfSet(source, target.set) || [`"${dir}"`, `"${dir}/"`].some((text) => source.code.includes(text))
  const add = linesFor('template', learnAdd(source) ?? GUESSED_ADD, entries)
  const baseDir = linesFor(
    'base_dir_template',
    learnBaseDir(source) ?? GUESSED_BASE_DIR,
    isKnown ? [] : entries.slice(0, 1),
  )
  const note = outsideNote(subject)
  const section = (title: string, { code, guesses }: typeof add): string[] => [
    ...[title, ...guesses.map((guess) => `Check this: ${guess}`)].map(comment),
    ...code,
    '',
  ]
  const text = [
    ...(note ? [comment(`!!! NOTE: ${note} !!!`), ''] : []),
    ...section(`${name}: add to the game's clothing catalogue.`, add),
    ...(baseDir.code.length > 0 ? section(`The set ${target.set} is new: add to BaseDirFor.`, baseDir) : []),
  ].join('\n')
  return { text, note, adds: add.code, guesses: [...add.guesses, ...baseDir.guesses] }
}

/** Makes text safe for a C# comment. Backslashes and quotes are harmless there; only a line break could end it. */
function comment(text: string): string {
  return `// ${text.replace(/[^\\"]+/g, escapeString)}`
}

function valuesOf(
  { catalog, export: { set, gender } }: Exported,
  { id, slot, path }: CatalogEntry,
  dir: string,
): Record<string, string> {
  const own = Object.entries(catalog?.values ?? {}).map(([key, value]) => [key, String(value)])
  const isFemale = genderIndex(gender) === 1
  const word = isFemale ? 'Female' : 'Male'
  return {
    ...{ set_lower: set.toLowerCase(), set_identifier: identifierOf(set), slot_lower: slot.toLowerCase() },
    ...{ gender_word: word, gender_word_lower: word.toLowerCase(), stem: parse(path).name },
    ...{ is_female: String(isFemale), is_male: String(!isFemale) },
    ...Object.fromEntries(own),
    ...{ id, set, slot, gender, dir },
    name: catalog?.name ?? `${set} ${slot}`,
    gender_index: String(genderIndex(gender)),
    file: basename(path),
    path: `${dir}${dir.endsWith('/') ? '' : '/'}${basename(path)}`,
  }
}
