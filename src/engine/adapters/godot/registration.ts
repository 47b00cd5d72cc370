/** The lines that put a garment into the game's catalogue. */
import { basename } from 'node:path'
import { asList } from '../../../shared/config/fields'
import { folderOfSet, readCatalogSource } from './catalog-source'
import { escapeString, fillTemplate } from './csharp'
import { type Asset, assetsOf, type Exported, genderIndex, requireExport, resPath, type Subject } from './project'

const ADD_TEMPLATE = 'Add("{id}", "{name}", "{set}", "{slot}", "{gender}", "{file}");'
const BASE_DIR_TEMPLATE = '"{set}" => "{dir}",'
const PLACEHOLDER_FOLDER = 'res://PLACEHOLDER_OUT_DIR_IS_OUTSIDE_THE_GAME_REPO'

export interface Entry extends Asset {
  id: string
}

const asId = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}\p{M}]+/gu, '_')

export function entriesOf(garment: Exported): Entry[] {
  const { gender, set } = garment.export
  const [assets, given] = [assetsOf(garment), garment.catalog?.id]
  return assets.map((asset) => {
    const id = given && (assets.length > 1 ? `${given}_${asId(asset.slot)}` : given)
    return { ...asset, id: id ?? asId(`${gender}_${set}_${asset.slot}`) }
  })
}

/** Why the lines have a placeholder for the folder, if they do. */
export function outsideNote(subject: Subject): string | undefined {
  const { out_dir } = requireExport(subject).export
  if (resPath(subject.gameDir, out_dir)) return undefined
  const why = subject.gameDir
    ? `is OUTSIDE the game repo (${subject.gameDir})`
    : 'is OUTSIDE any game repo that was found'
  return `export.out_dir (${out_dir}) ${why}, so the res:// path is a PLACEHOLDER. Export into the game and register again.`
}

/** The content of `register.cs.txt`. */
export function registrationText(subject: Subject): string {
  const garment = requireExport(subject)
  const { catalog = {}, name, export: target } = garment
  const dir = resPath(subject.gameDir, target.out_dir) ?? PLACEHOLDER_FOLDER
  const entries = entriesOf(garment)
  const fill = (key: 'template' | 'base_dir_template', fallback: string, entry: Entry): string =>
    fillTemplate(asList(catalog[key]).join('\n') || fallback, valuesOf(garment, entry, dir), {
      file: subject.configPath,
      place: `catalog.${key}`,
    })
  const source = readCatalogSource(subject)
  const isKnown =
    folderOfSet(source, target.set) || [`"${dir}"`, `"${dir}/"`].some((text) => source.code.includes(text))
  const note = outsideNote(subject)
  return [
    ...(note ? [comment(`!!! NOTE: ${note} !!!`), ''] : []),
    comment(`${name}: add to the game's clothing catalogue.`),
    ...entries.map((entry) => fill('template', ADD_TEMPLATE, entry)),
    ...(isKnown || entries.length === 0
      ? []
      : [
          '',
          comment(`The set ${target.set} is new: add to BaseDirFor.`),
          fill('base_dir_template', BASE_DIR_TEMPLATE, entries[0]),
        ]),
    '',
  ].join('\n')
}

/** Backslashes and quotes are harmless in a comment; only a line break could end it. */
function comment(text: string): string {
  return `// ${text.replace(/[^\\"]+/g, escapeString)}`
}

function valuesOf(
  { catalog, export: { set, gender } }: Exported,
  { id, slot, path }: Entry,
  dir: string,
): Record<string, string> {
  const own = Object.entries(catalog?.values ?? {}).map(([key, value]) => [key, String(value)])
  return {
    ...Object.fromEntries(own),
    ...{ id, set, slot, gender, dir },
    name: catalog?.name ?? `${set} ${slot}`,
    gender_index: String(genderIndex(gender)),
    file: basename(path),
    path: `${dir}${dir.endsWith('/') ? '' : '/'}${basename(path)}`,
  }
}
