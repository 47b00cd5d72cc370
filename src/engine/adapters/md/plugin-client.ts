/** Talks to our plug-in, on the loopback port that it announced and no other. */
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { createInterface } from 'node:readline'
import { InputError } from '../../../shared/errors'
import { type BridgeStatus, PLUGIN_TITLE } from '../../../shared/md-bridge'
import { errorCode } from '../../io/files/file-error'
import { processExists } from '../../io/files/lock'
import { readStored } from '../../io/files/stored'
import { userDataPath } from '../../io/files/user-data'
import { type Bridge, BUSY, deadlineOf, PING_MS, timedOut } from './bridge'

/** This must equal `VERSION` in the plug-in. */
const PLUGIN_VERSION = 1
export const CLICK_PLUGIN = `In Marvelous Designer, click Plugins > Plug-in > ${PLUGIN_TITLE}.`
const INSTALL = 'Choose "Install plug-in" in the settings, or run "garment md install".'

interface Answer {
  log?: string
  error?: string
  state?: string
  done?: boolean
  version?: number
  md?: string
}

export function pluginFiles(): Record<'script' | 'token' | 'session', string> {
  const [script, token, session] = ['garment_studio_bridge.py', 'token', 'session.json'].map((name) =>
    userDataPath('md', name),
  )
  return { script, token, session }
}

/** Returns where the plug-in listens, provided that the process that it started in is still running. */
export function liveSession(): { pid: number; port: number } | undefined {
  const session = readStored<{ pid: number; port: number }>(pluginFiles().session, 1)
  return session && processExists(session.pid) ? session : undefined
}

export const pluginBridge: Bridge = {
  async ping(signal) {
    const { script, token } = pluginFiles()
    const off = (detail: string, first?: string): BridgeStatus => {
      return { state: 'not-running', via: 'plugin', detail, instruction: [first, CLICK_PLUGIN].join(' ').trim() }
    }
    if (!existsSync(script) || !existsSync(token)) return off('The bridge plug-in is not installed.', INSTALL)
    const answer = await ask({ method: 'ping' }, PING_MS, signal)
    if (answer === 'closed') return off('The bridge into Marvelous Designer is not running.')
    if (answer === 'late') return { ...BUSY, via: 'plugin' }
    if (answer.error) return off(`The running plug-in refused the connection: ${answer.error}`)
    if (answer.version !== PLUGIN_VERSION) return off('The running plug-in is of another version.', INSTALL)
    const versions = { via: 'plugin', mdVersion: answer.md, pluginVersion: answer.version } as const
    if (answer.state === 'busy') return { ...BUSY, ...versions }
    return { state: 'ready', detail: 'The bridge into Marvelous Designer is ready.', ...versions }
  },

  async run(scriptPath, timeoutS, { signal, log, progress }) {
    const request = { method: 'run', code: readFileSync(scriptPath, 'utf8') }
    const answer = await ask(request, timeoutS * 1000, signal, (line) => {
      const [, done, total] = / (\d+)\/(\d+)$/.exec(line) ?? []
      if (total) progress(Number(done), Number(total))
      log('debug', line)
    })
    if (answer === 'late') throw timedOut(timeoutS)
    if (answer !== 'closed') return answer.error
    const fix = `Start it again if it crashed. ${CLICK_PLUGIN}`
    throw new InputError({ message: 'Marvelous Designer closed the connection before the script ended.', fix })
  },
}

/** Sends one request, once. Hanging up tells the plug-in to drop it, or to stop after the step that it is on. */
async function ask(
  request: object,
  timeoutMs: number,
  signal?: AbortSignal,
  onLog?: (line: string) => void,
): Promise<Answer | 'closed' | 'late'> {
  signal?.throwIfAborted()
  const session = liveSession()
  if (!session) return 'closed'
  const token = readFileSync(pluginFiles().token, 'utf8').trim()
  const deadline = deadlineOf(timeoutMs, signal)
  const socket = connect({ host: '127.0.0.1', port: session.port, signal: deadline.signal })
  try {
    await once(socket, 'connect')
    socket.write(`${JSON.stringify({ ...request, token })}\n`)
    for await (const line of createInterface({ input: socket })) {
      const answer: Answer = JSON.parse(line)
      if (answer.log === undefined) return answer
      onLog?.(answer.log)
    }
  } catch (error) {
    if (!errorCode(error) && !(error instanceof SyntaxError)) throw error
  } finally {
    deadline.clear()
    socket.destroy()
  }
  signal?.throwIfAborted()
  return deadline.signal.aborted ? 'late' : 'closed'
}
