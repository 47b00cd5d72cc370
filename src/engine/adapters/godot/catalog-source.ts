/** What the game's own C# already says. It is only ever read. */
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import { decodeText } from '../../io/files/text'
import { isFolder } from '../../project/config/workspace'
import { escapeString } from './csharp'
import type { Subject } from './project'

const NO_SOURCES = /^(\.|(bin|obj|node_modules)$)/
const SLOT_ENUM = /\benum\s+(?:Outfit|Clothing|Garment)Slot\b[^{]*\{([^}]*)\}/
const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g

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
  for (const path of named ? [named] : root ? csharpFiles(root) : []) {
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

function csharpFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return NO_SOURCES.test(entry.name) ? [] : csharpFiles(join(folder, entry.name))
    return entry.isFile() && entry.name.endsWith('.cs') ? [join(folder, entry.name)] : []
  })
}

/** Whether code has the text as a whole name or a whole string, in any letter case. */
export function mentions(code: string, text: string): boolean {
  const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  return new RegExp(`(?<![\\p{L}\\d_])${literal}(?![\\p{L}\\d_])`, 'iu').test(code)
}

/** The folder that a switch of the catalogue gives for a set, if one does. */
export function folderOfSet({ code }: CatalogSource, set: string): string | undefined {
  const cases = code.matchAll(/^(.*?)(?:=>|:\s*return)\s*"(res:\/\/[^"]*)"/gm)
  return [...cases].find(([, label]) => isLabelOf(label, set))?.[2]
}

/** A string must be the whole name: "Kapahaka Modern" is another set than Kapahaka. */
function isLabelOf(label: string, set: string): boolean {
  const strings = label.match(STRING_OR_COMMENT)
  return strings
    ? strings.some((text) => text.toLowerCase() === `"${escapeString(set)}"`.toLowerCase())
    : mentions(label, set)
}

/** The catalogue's `Add(...)` statements. */
export function addStatements({ code }: CatalogSource): string[] {
  return code.match(/\bAdd\s*\([^;]*;/g) ?? []
}
