/** New, duplicate and rename. None of them replaces a file, and each keeps the text's comments and encoding. */
import { existsSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { basename, dirname, extname, join, resolve } from 'node:path'
import { editValue } from '../../../shared/config/edit'
import { fileNameFault, titleOf } from '../../../shared/config/file-name'
import { type KeyPath, valueAt, withValue } from '../../../shared/config/json'
import { parseJsonc } from '../../../shared/config/jsonc'
import { InputError } from '../../../shared/errors'
import { writeAtomic } from '../../io/files/atomic'
import { writeError } from '../../io/files/file-error'
import { lockHolder } from '../../io/files/lock'
import { portablePath } from '../../io/files/portable-path'
import { jsonText } from '../../io/files/stored'
import { type ConfigFile, garmentName, mergeChain, readChain, readConfigBytes, readConfigFile } from '../config/chain'
import { encodeLike } from '../config/config-text'
import { absolutePath } from '../config/paths'
import { innerPaths, wearOverFindings } from '../config/wear-over'
import { findConfigsFolder, findWorkspace } from '../config/workspace'
import { lockFolder } from '../work/work-state'
import { listConfigs } from './list-configs'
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
  await writeAtomic(path, await withOwnExport(workspace, named, parseJsonc(named, path)))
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
  await writeAtomic(path, encodeLike(readConfigBytes(chain[0].path), text, chain[0].path))
  return path
}

/** Renames the file, its `name`, its folders and its sign-off record, and the mentions of it in other configs. Returns the new path. */
export async function renameConfig({ configPath, name, ...options }: NamedCopy): Promise<string> {
  const workspace = findWorkspace(configPath, options.workspace)
  const file = await readConfigFile(resolve(configPath))
  const path = siblingPath(file.path, name)
  const others = await readOthers(workspace, file.path)
  checkFree(name, path, others)

  const changes = [...folderMoves(workspace, file, name, others), ...signoffMove(workspace, file, name, others)]
  if (file.json.name !== undefined) changes.push(rewrite(file, editValue(file.text, ['name'], name)))
  changes.push(move(file.path, path))
  for (const other of others) {
    const text = repointed(other, workspace, file.path, path)
    if (text !== other.text) changes.push(rewrite(other, text))
  }
  await allOrNone(changes)
  return path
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
function repointed(config: ConfigFile, workspace: string, from: string, to: string): string {
  const configs = findConfigsFolder(config.path, workspace)
  const { extends: parent, wear_over: inner } = config.json
  const mentions: [KeyPath, unknown][] = (Array.isArray(inner) ? inner : []).map((name, i) => [['wear_over', i], name])
  mentions.push([['extends'], parent])
  return mentions
    .filter(([, name]) => typeof name === 'string' && isSamePath(absolutePath(name, configs), from))
    .reduce((text, [key]) => editValue(text, key, portablePath(configs, to)), config.text)
}

/** Letter case is ignored everywhere, since Windows ignores it. */
const isSamePath = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase()

const siblingPath = (path: string, name: string): string => join(dirname(path), `${name}${extname(path)}`)

/** Reads the workspace's other configs. One that cannot be read is still listed, since its file name is taken. */
async function readOthers(workspace: string, except?: string): Promise<ConfigFile[]> {
  const files: ConfigFile[] = []
  for (const path of await listConfigs(workspace)) {
    if (path !== except) files.push(await readConfigFile(path).catch(() => ({ path, text: '', json: {} })))
  }
  return files
}

function checkFree(name: string, path: string, others: ConfigFile[]): void {
  const fault = fileNameFault(name) ?? (name.startsWith('.') && 'starts with a dot, which hides a file')
  if (fault) throw new InputError({ message: `The name "${name}" ${fault}.`, fix: 'Use letters, digits, _ and -.' })
  const taken = others.find((other) => isSamePath(other.path, path) || isSamePath(String(garmentName(other)), name))
  if (!taken) return
  throw new InputError({ message: `${basename(taken.path)} already has the name "${name}".`, fix: 'Choose another.' })
}

interface Change {
  apply(): Promise<void>
  undo(): Promise<void>
}

function rewrite(file: ConfigFile, text: string): Change {
  const before = readConfigBytes(file.path)
  const after = encodeLike(before, text, file.path)
  return { apply: () => writeAtomic(file.path, after), undo: () => writeAtomic(file.path, before) }
}

function move(from: string, to: string): Change {
  return {
    apply: () => rename(from, to).catch((error) => Promise.reject(writeError(error, from))),
    undo: () => rename(to, from),
  }
}

/** The results, drapes and hand edits follow the garment, unless another config shares them. */
function folderMoves(workspace: string, file: ConfigFile, name: string, others: ConfigFile[]): Change[] {
  const old = String(garmentName(file))
  if (fileNameFault(old) || others.some((other) => garmentName(other) === old)) return []
  if (lockHolder(lockFolder(join(workspace, 'work', old))))
    throw new InputError({ message: `${old} is running.`, fix: 'Let it finish first.' })
  return ['work', 'drapes', 'edits'].flatMap((folder) => {
    const [from, to] = [old, name].map((one) => join(workspace, folder, one))
    if (!existsSync(from)) return []
    if (isSamePath(from, to) || !existsSync(to)) return [move(from, to)]
    throw new InputError({ file: to, message: 'Results under this name already exist.', fix: 'Choose another name.' })
  })
}

/**
 * Moves the sign-off record to the new name. The rename voids it, but it still protects the signed GLBs, and must not
 * pass to a later garment of the old name.
 */
function signoffMove(workspace: string, file: ConfigFile, name: string, others: ConfigFile[]): Change[] {
  const old = String(garmentName(file))
  const [from, to] = [old, name].map((one) => join(workspace, 'signoffs', `${one}.json`))
  const isOwn = !fileNameFault(old) && existsSync(from) && !others.some((other) => garmentName(other) === old)
  return isOwn && (isSamePath(from, to) || !existsSync(to)) ? [move(from, to)] : []
}

async function allOrNone(changes: Change[]): Promise<void> {
  const done: Change[] = []
  try {
    for (const change of changes) {
      await change.apply()
      done.unshift(change)
    }
  } catch (error) {
    for (const change of done) await change.undo()
    throw error
  }
}
