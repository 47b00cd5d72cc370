/** What the game's own C# already says. It is only ever read. */
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import { decodeText } from '../../io/files/text'
import { isFolder } from '../../project/config/workspace'
import { escapeString } from './csharp'
import { usesOf } from './csharp-calls'
import type { Subject } from './project'

const NO_SOURCES = /^(\.|(bin|obj|node_modules)$)/
const SLOT_ENUM = /\benum\s+(?:Outfit|Clothing|Garment)Slot\b[^{]*\{([^}]*)\}/
const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g

export const USUAL_SLOTS = [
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

export interface CatalogSource {
  /** The catalogue's code without its comments; empty when it was not found. */
  code: string
  slots?: string[]
}

export function readCatalogSource({ config, configPath, gameDir }: Subject): CatalogSource {
  const named = config.catalog?.source
  if (named && (!existsSync(named) || isFolder(named)))
    throw new InputError({
      file: configPath,
      place: 'catalog.source',
      message: `There is no file ${named}.`,
      fix: 'Check the path.',
    })
  const root = gameDir && [join(gameDir, 'src'), gameDir].find(isFolder)
  const source: CatalogSource = { code: '' }
  for (const path of named ? [named] : root ? sourceFiles(root, /\.cs$/) : []) {
    const text = decodeText(readFileSync(path))
    const isCatalog = named || text.includes('BaseDirFor')
    if (!isCatalog && !SLOT_ENUM.test(text)) continue
    const code = text.replace(STRING_OR_COMMENT, (piece) => (piece.startsWith('"') ? piece : ''))
    if (isCatalog) source.code += `${code}\n`
    source.slots ??= SLOT_ENUM.exec(code)?.[1]
      .split(',')
      .flatMap((member) => /(\w+)\s*(=|$)/.exec(member)?.[1] ?? [])
  }
  return source
}

/** The files under a folder whose names match, less build outputs and hidden folders. */
export function sourceFiles(folder: string, names: RegExp): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return NO_SOURCES.test(entry.name) ? [] : sourceFiles(join(folder, entry.name), names)
    return entry.isFile() && names.test(entry.name) ? [join(folder, entry.name)] : []
  })
}

/** Whether code has the text as a whole name or a whole string, in any letter case. */
export function mentions(code: string, text: string): boolean {
  const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  return new RegExp(`(?<![\\p{L}\\d_])${literal}(?![\\p{L}\\d_])`, 'iu').test(code)
}

const LABEL = String.raw`"(?:[^"\\\n]|\\.)*"|\w+(?:\.\w+)+`
const FOLDER = String.raw`"(?<folder>res:\/\/[^"]*)"`
/** The forms in which C# can give a set's folder: a switch's arm or case, a test, and two kinds of dictionary entry. */
const CASE_FORMS = [
  String.raw`(?<labels>(?:${LABEL})(?:\s+or\s+(?:${LABEL}))*)\s*=>\s*${FOLDER}`,
  String.raw`(?<labels>(?:case\s+(?:${LABEL})\s*:\s*)+)return\s*${FOLDER};`,
  String.raw`if\s*\(\w+\s*==\s*(?<labels>${LABEL})\)\s*return\s*${FOLDER};`,
  String.raw`\[(?<labels>${LABEL})\]\s*=\s*${FOLDER}`,
  String.raw`\{\s*(?<labels>${LABEL})\s*,\s*${FOLDER}\s*\}`,
]

export interface FolderCase {
  /** The case's code on one line, as it would read if it had only this label. */
  text: string
  /** The case's label, a string or an enum's member, as it is written. */
  label: string
  set: string
  folder: string
}

/** The places where the catalogue gives a set's folder. A case with several labels counts once for each. */
export function folderCases({ code }: CatalogSource): FolderCase[] {
  const matches = CASE_FORMS.flatMap((form) => [...code.matchAll(new RegExp(String.raw`(?<![\w.])${form}`, 'g'))])
  return matches.flatMap(({ 0: whole, groups: { labels, folder } = {} }) =>
    (/\.\w+$/.test(folder) ? [] : (labels.match(new RegExp(LABEL, 'g')) ?? [])).map((label) => {
      const text = whole.replace(labels, () => (labels.startsWith('case') ? `case ${label}: ` : label))
      const set = label.startsWith('"') ? label.slice(1, -1) : label.slice(label.lastIndexOf('.') + 1)
      return { label, set, folder, text: text.replace(/\s*\n\s*/g, ' ').replace(/[^;]$/, '$&,') }
    }),
  )
}

/** The folder that the catalogue gives for a set, if it gives one. */
export function folderOfSet(source: CatalogSource, set: string): string | undefined {
  const names = [escapeString(set), identifierOf(set)].map((name) => name.toLowerCase())
  return folderCases(source).find((known) => known.set.toLowerCase() === names[known.label.startsWith('"') ? 0 : 1])
    ?.folder
}

/** A set's name as an enum's member. */
export function identifierOf(set: string): string {
  return set.replace(/(?:^|[^\p{L}\p{N}\p{M}_]+)(.?)/gu, (_, letter: string) => letter.toUpperCase())
}

/**
 * Finds the calls of the catalogue's `Add`. A call on another object, such as a list, counts only where there is no
 * bare one.
 */
export function catalogAdds({ code }: CatalogSource): ReturnType<typeof usesOf> {
  const { declarations, calls } = usesOf(code, 'Add')
  const withText = calls.filter(({ args }) => args.some((arg) => arg.includes('"')))
  const bare = withText.filter(({ receiver }) => receiver === '')
  const ofItems = withText.filter(({ args }) => args.some((arg) => /\.glb"|Slot\./i.test(arg)))
  return { declarations, calls: bare.length > 0 ? bare : ofItems }
}

/** The catalogue's `Add(...)` statements. */
export function addStatements({ code }: CatalogSource): string[] {
  return code.match(/\bAdd\s*\([^;]*;/g) ?? []
}
