/** Writes the plug-in and its token into the user's own folder, and adds it to Marvelous Designer's menu. */
import { randomBytes } from 'node:crypto'
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import { InputError } from '../../../shared/errors'
import { type Installation, PLUGIN_TITLE } from '../../../shared/md-bridge'
import { writeAtomic } from '../../io/files/atomic'
import { jsonText } from '../../io/files/stored'
import { decodeText } from '../../io/files/text'
import { userDataPath } from '../../io/files/user-data'
import { lastWords, type ProcessResult, runProcess } from '../../io/process/run-process'
import { CLICK_PLUGIN, liveSession, pluginFiles } from './plugin-client'
import { pythonProgram, pythonString } from './python-source'

const OWNER_ONLY = 0o600
const registrySchema = z.looseObject({ plugins: z.array(z.looseObject({})), version: z.literal(2) })
type Registry = z.infer<typeof registrySchema>

export async function installPlugin(): Promise<Installation> {
  const { script, token, session } = pluginFiles()
  const code = join(dirname(script), 'bridge_code.py')
  const settings = userDataPath('settings.json')
  await writeAtomic(code, pythonProgram('garment_studio_bridge.py', 'start', [token, session, settings]))
  await writeAtomic(script, launcherOf(code))
  await keepToken(token)
  const obstacle = await register(script.replaceAll('\\', '/'))
  const byHand = `add ${script} under Plugins > Plug-in Manager > Add, with the name "${PLUGIN_TITLE}".`
  const click = `${CLICK_PLUGIN} It needs that click after each launch.`
  return {
    scriptPath: script,
    isRegistered: !obstacle,
    instruction: obstacle ? `${obstacle} ${byHand} ${click}` : click,
  }
}

/**
 * Wraps the bridge's code. The bridge keeps running after the menu click, so it gets its own globals, which later
 * scripts cannot change.
 */
function launcherOf(code: string): string {
  const source = `pathlib.Path(${pythonString(code)}).read_bytes()`
  return `import pathlib\n\nexec(${source}, {"__name__": "garment_studio_bridge"})\n`
}

/**
 * Writes the plug-in's token, after closing the file to other users. An existing token is kept, since a running plug-in
 * expects it.
 */
async function keepToken(path: string): Promise<void> {
  writeFileSync(path, '', { flag: 'a', mode: OWNER_ONLY })
  chmodSync(path, OWNER_ONLY)
  if (process.platform === 'win32') {
    const account = [process.env.USERDOMAIN, userInfo().username].filter(Boolean).join('\\')
    const { exitCode, output } = await runWindowsTool('icacls', [path, '/inheritance:r', '/grant:r', `${account}:F`])
    const message = `The plug-in's token file could not be protected from other users.${lastWords(output)}`
    if (exitCode !== 0) throw new InputError({ file: path, message, fix: 'Keep this folder on an NTFS disk.' })
  }
  if (!/^[\da-f]{64}$/.test(readFileSync(path, 'utf8'))) writeFileSync(path, randomBytes(32).toString('hex'))
}

function runWindowsTool(name: string, args: string[]): Promise<ProcessResult> {
  const file = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', `${name}.exe`)
  return runProcess({ file, args, timeoutMs: 30_000 })
}

/**
 * Adds the plug-in to Marvelous Designer's menu. On failure it returns the cause, as the start of a sentence that the
 * caller ends.
 */
async function register(script: string): Promise<string | undefined> {
  const shared = process.env.PUBLIC
  const file = shared && join(shared, 'Documents', 'MarvelousDesigner', 'Plugins', 'pluginSettings.json')
  if (!file || !existsSync(dirname(dirname(file))))
    return "Marvelous Designer's folder was not found. Start it once and install again, or"
  const before = existsSync(file) ? readFileSync(file) : undefined
  const registry: Registry | undefined = before ? parseRegistry(before) : { plugins: [], version: 2 }
  if (!registry) return `${file} is not in a form that we know, and was left alone. In Marvelous Designer,`
  if (registry.plugins.some((entry) => entry.m_SourcePath === script)) return undefined
  if (await isMdOpen()) return 'Marvelous Designer is open, and would undo the change. Close it and install again, or'
  if (before) await writeAtomic(`${file}.before-garment-studio`, before)
  const entry = {
    m_PlugInTitle: PLUGIN_TITLE,
    m_PlugInFileName: script,
    m_SourcePath: script,
    m_SourceType: 'script',
    m_BaseMenuTreeByObjectName: menuOf(registry),
    m_AddingPositionIndex: registry.plugins.length + 1,
    m_PlugInIconFileName: '',
  }
  await writeAtomic(file, jsonText({ ...registry, plugins: [...registry.plugins, entry] }))
  return undefined
}

/** Finds the name of the plug-in menu. Marvelous Designer translates it, so it is taken from another script's entry. */
function menuOf({ plugins }: Registry): string {
  const menu = plugins.find((entry) => entry.m_SourceType === 'script')?.m_BaseMenuTreeByObjectName
  return typeof menu === 'string' && menu ? menu : 'Plugins / Plug-in'
}

function parseRegistry(bytes: Uint8Array): Registry | undefined {
  try {
    return registrySchema.parse(JSON.parse(decodeText(bytes)))
  } catch {
    return undefined
  }
}

async function isMdOpen(): Promise<boolean> {
  if (liveSession()) return true
  if (process.platform !== 'win32') return false
  return /^"Marvelous ?Designer/im.test((await runWindowsTool('tasklist', ['/fo', 'csv', '/nh'])).output)
}
