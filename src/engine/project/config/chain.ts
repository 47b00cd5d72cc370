/** A config file and the parents that it extends. */
import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, extname } from 'node:path'
import { type Node, parseTree } from 'jsonc-parser'
import type { Finding } from '../../../shared/config/finding'
import { formatPath, type Json, type JsonObject, type KeyPath, merge, valueAt } from '../../../shared/config/json'
import {
  BACKSLASH_FIX,
  JSONC_OPTIONS,
  JsoncError,
  lineAndColumn,
  nodeNear,
  parseJsonc,
} from '../../../shared/config/jsonc'
import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import { errorCode } from '../../io/files/file-error'
import { portablePath } from '../../io/files/portable-path'
import { decodeText } from '../../io/files/text'
import { requireKnownHost } from '../../io/trust/reach'
import { absolutePath } from './paths'
import { findConfigsFolder } from './workspace'

export interface ConfigFile {
  path: string
  text: string
  json: JsonObject
  /** The file's syntax tree, which is built when a finding first needs a line number. */
  tree?: Node
}

function checkSize(file: string, bytes: number): void {
  if (bytes <= LIMITS.configBytes) return
  const message = `This is over ${LIMITS.configBytes / 1024 ** 2} MB, too large for a config.`
  throw new InputError({ file, message, fix: "Choose the garment's .json file." })
}

/** Reads a config synchronously, which for so small a file is quicker than using the thread pool. */
export function readConfigBytes(file: string): Uint8Array {
  try {
    const stats = statSync(file)
    if (!stats.isFile()) throw new InputError({ file, message: 'This is not a file.', fix: 'Name a .json config.' })
    checkSize(file, stats.size)
    return readFileSync(file)
  } catch (error) {
    const code = errorCode(error)
    if (!code) throw error
    if (code === 'ENOENT') throw new InputError({ file, message: 'There is no such config.', fix: 'Check the path.' })
    const fix = 'Check that you may read it and that no other program has locked it.'
    throw new InputError({ file, message: `The config cannot be read (${code}).`, fix })
  }
}

export async function readConfigFile(path: string, unsavedText?: string): Promise<ConfigFile> {
  const text = unsavedText ?? decodeText(readConfigBytes(path))
  checkSize(path, text.length)
  return { path, text, json: parseJsonc(text, path) }
}

/** Reads a config and its ancestors: the config first, then its parent, and so on. */
export async function readChain(configPath: string, workspace: string, unsavedText?: string): Promise<ConfigFile[]> {
  const chain = [await readConfigFile(configPath, unsavedText)]
  for (let parent = nextParent(chain, workspace); parent; parent = nextParent(chain, workspace)) {
    chain.push(await readConfigFile(parent))
  }
  return chain
}

/** Returns the garment's name. It is never inherited, or parent and child would share one work folder. */
export function garmentName({ path, json }: ConfigFile): Json {
  return json.name ?? basename(path, extname(path))
}

/** Where a file's `extends` points, whether or not anything is there. */
export function parentPath({ path, json }: ConfigFile, workspace: string): string | undefined {
  if (typeof json.extends !== 'string' || json.extends === '') return undefined
  return absolutePath(json.extends, findConfigsFolder(path, workspace))
}

/** The files of a chain laid over one another, without the keys that concern one file alone. */
export function mergeChain(chain: ConfigFile[]): JsonObject {
  const merged = chain.reduceRight((parent: JsonObject, file) => merge(parent, file.json), {})
  const { extends: _parent, _resolved, name: _inherited, ...keys } = merged
  return { name: garmentName(chain[0]), ...keys }
}

function nextParent(chain: ConfigFile[], workspace: string): string | undefined {
  const child = chain[chain.length - 1]
  const named = child.json.extends
  function refuse(message: string, fix: string): never {
    throw new JsoncError(locate({ severity: 'error', path: ['extends'], message, fix }, [child]))
  }

  if (named === undefined || named === null) return undefined
  const parent = parentPath(child, workspace)
  if (typeof named !== 'string' || !parent) refuse('A config extends one file.', 'Write "extends": "female.json".')
  if (/\p{Cc}/u.test(named)) refuse('A single backslash has turned into a control character.', BACKSLASH_FIX)
  const configs = findConfigsFolder(child.path, workspace)
  if (chain.some(({ path }) => path === parent)) {
    const cycle = [...chain.map(({ path }) => path), parent].map((path) => basename(path)).join(' → ')
    refuse(`These configs extend each other in a cycle: ${cycle}.`, 'Remove one of the "extends".')
  }
  if (chain.length > LIMITS.extendsDepth) {
    refuse(`The chain of parents is over ${LIMITS.extendsDepth} deep.`, 'Merge some of them.')
  }
  requireKnownHost(chain[0].path, parent)
  if (existsSync(parent)) return parent
  const meant = [`${parent}.json`, absolutePath(named, dirname(child.path))].find((path) => existsSync(path))
  const fix = meant ? `Write "${portablePath(configs, meant)}".` : 'Check its name.'
  return refuse(
    `There is no parent config at ${portablePath(workspace, parent)}.`,
    `The path is relative to ${basename(configs)}/. ${fix}`,
  )
}

/** The nearest file of the chain that gives a key, else the nearest that gives the block around it. */
function fileGiving(chain: ConfigFile[], path: KeyPath): ConfigFile {
  if (path.length === 0) return chain[0]
  return chain.find(({ json }) => valueAt(json, path) !== undefined) ?? fileGiving(chain, path.slice(0, -1))
}

/** Adds the file and the line that a finding's key comes from. */
export function locate(finding: Finding, chain: ConfigFile[]): Finding {
  const file = fileGiving(chain, finding.path)
  file.tree ??= parseTree(file.text, [], JSONC_OPTIONS) as Node
  const { offset, length } = nodeNear(file.tree, finding.path)
  const key = formatPath(finding.path)
  const place = finding.severity === 'missing' ? key : `line ${lineAndColumn(file.text, offset).line}, ${key}`
  return { ...finding, file: file.path, place, span: { from: offset, to: offset + length } }
}
