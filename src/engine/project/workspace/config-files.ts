/** New, duplicate, variant and rename. None of them replaces a file, and each keeps the text's comments and encoding. */
import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { editValue } from '../../../shared/config/edit'
import { titleOf } from '../../../shared/config/file-name'
import { type KeyPath, valueAt, withValue } from '../../../shared/config/json'
import { looseJson, parseJsonc } from '../../../shared/config/jsonc'
import { InputError } from '../../../shared/errors'
import { writeAtomic } from '../../io/files/atomic'
import { portablePath } from '../../io/files/portable-path'
import { jsonText } from '../../io/files/stored'
import { decodeText } from '../../io/files/text'
import { type ConfigFile, garmentName, mergeChain, readChain, readConfigBytes, readConfigFile } from '../config/chain'
import { encodeLike } from '../config/config-text'
import { absolutePath } from '../config/paths'
import { innerPaths, wearOverFindings } from '../config/wear-over'
import { findConfigsFolder, findWorkspace } from '../config/workspace'
import { allOrNone, type FileChange, move, rewrite } from './file-changes'
import { checkFree, isSamePath, movesToName, readOthers, siblingPath } from './garment-names'
import { writeKept } from './kept'
import { withOwnExport } from './own-export'

interface NamedCopy {
  configPath: string
  name: string
  workspace?: string
}

interface NewConfig {
  workspace: string
  name: string
  /** The config's text, such as a proposal's. If absent, the config has just enough for the forms to open it. */
  text?: string
}

/** Writes `<name>.json` among the workspace's configs and returns its path. */
export async function createConfig({ workspace, name, text }: NewConfig): Promise<string> {
  const others = await readOthers(workspace)
  const isFlat = others.some(({ path }) => dirname(path) === resolve(workspace))
  const path = resolve(workspace, isFlat ? '' : 'configs', `${name}.json`)
  checkFree(name, path, others)
  const named = editValue(text ?? jsonText({ name, engine: 'builtin' }), ['name'], name)
  await writeNew(path, await withOwnExport(workspace, named, parseJsonc(named, path)))
  return path
}

/**
 * Duplicates a config, and returns the copy's path. The copy gets its own set, or both garments would export to the
 * same files.
 */
export async function duplicateConfig({ configPath, name, ...options }: NamedCopy): Promise<string> {
  const workspace = findWorkspace(configPath, options.workspace)
  const chain = await readChain(resolve(configPath), workspace)
  const path = siblingPath(chain[0].path, name)
  checkFree(name, path, await readOthers(workspace))
  let text = editValue(chain[0].text, ['name'], name)
  if (valueAt(mergeChain(chain), ['export', 'set']) !== undefined) {
    const copy = withValue(mergeChain(chain), ['export', 'set'], titleOf(name))
    text = await withOwnExport(workspace, editValue(text, ['export', 'set'], titleOf(name)), copy)
  }
  await writeNew(path, encodeLike(readConfigBytes(chain[0].path), text, chain[0].path))
  return path
}

/** Writes a config that extends another and overrides nothing, and returns its path. */
export async function createVariant({ configPath, name, ...options }: NamedCopy): Promise<string> {
  const workspace = findWorkspace(configPath, options.workspace)
  const path = siblingPath(resolve(configPath), name)
  checkFree(name, path, await readOthers(workspace))
  await writeNew(path, jsonText({ extends: portablePath(findConfigsFolder(path, workspace), resolve(configPath)) }))
  return path
}

/** Renames the file, its `name`, its folders and its sign-off record, and the mentions of it in other configs. Returns the new path. */
export async function renameConfig({ configPath, name, ...options }: NamedCopy): Promise<string> {
  const workspace = findWorkspace(configPath, options.workspace)
  const file = await readConfigFile(resolve(configPath))
  const path = siblingPath(file.path, name)
  const others = await readOthers(workspace, file.path)
  const changes = movesToName(workspace, file, name, others)
  if (file.json.name !== undefined) changes.push(rewrite(file, editValue(file.text, ['name'], name)))
  changes.push(move(file.path, path))
  for (const other of others) {
    const text = repointed(other, workspace, { from: file.path, to: path })
    if (text !== other.text) changes.push(rewrite(other, text))
  }
  await allOrNone(changes)
  return path
}

/**
 * The moves that must go with saving this text, if it gives the garment another name. It refuses a name that a rename
 * would refuse.
 */
export async function movesForText(workspace: string, path: string, text: string): Promise<FileChange[]> {
  const savedText = existsSync(path) ? decodeText(readConfigBytes(path)) : ''
  const [before, after] = [savedText, text].map((one): ConfigFile => ({ path, text: one, json: looseJson(one) }))
  const name = String(garmentName(after))
  if (name === String(garmentName(before))) return []
  const others = await readOthers(workspace, path)
  if (Object.keys(before.json).length > 0) return movesToName(workspace, before, name, others)
  // A file that is gone or unreadable has lost its name, so the results under the name in the text are its own.
  checkFree(name, siblingPath(path, name), others)
  return []
}

/** Adds a garment to a config's `wear_over`, after any that it inherits. It refuses to make a loop. */
export async function addWearOver(request: {
  configPath: string
  innerPath: string
  workspace?: string
}): Promise<void> {
  const workspace = findWorkspace(request.configPath, request.workspace)
  const chain = await readChain(resolve(request.configPath), workspace)
  const [{ path, text: before }] = chain
  const known = innerPaths(mergeChain(chain).wear_over, path, workspace)
  if (known.some((inner) => isSamePath(inner, request.innerPath))) return
  const names = [...known, request.innerPath].map((inner) => portablePath(findConfigsFolder(path, workspace), inner))
  const text = editValue(before, ['wear_over'], names)
  const [fault] = await wearOverFindings(await readChain(path, workspace, text), workspace)
  if (fault) throw new InputError({ file: path, place: 'wear_over', message: fault.message, fix: fault.fix })
  await rewrite(chain[0], text).apply()
}

/** A config's text with its `extends` and `wear_over` following a file that moves. */
export function repointed(
  config: Pick<ConfigFile, 'path' | 'text'>,
  workspace: string,
  { from, to }: { from: string; to: string },
): string {
  const configs = findConfigsFolder(config.path, workspace)
  const { extends: parent, wear_over: inner } = looseJson(config.text)
  const mentions: [KeyPath, unknown][] = (Array.isArray(inner) ? inner : []).map((name, i) => [['wear_over', i], name])
  mentions.push([['extends'], parent])
  return mentions
    .filter(([, name]) => typeof name === 'string' && isSamePath(absolutePath(name, configs), from))
    .reduce((text, [key]) => editValue(text, key, portablePath(configs, to)), config.text)
}

/** A config that was deleted outside the app may have left a draft at this path, which is not the new garment's. */
async function writeNew(path: string, content: Uint8Array | string): Promise<void> {
  await writeKept(path, undefined)
  await writeAtomic(path, content)
}
