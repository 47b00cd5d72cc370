import type { ApiEvent, Reply, Transport } from '../../shared/api/define'
import { InputError } from '../../shared/errors'

declare global {
  interface Window {
    /** The preload script's bridge. A browser has none. */
    garment?: Transport & { admitDropped(file: File): Promise<string> }
  }
}

/** Whether this is the Electron window rather than a browser tab. */
export const isDesktop: boolean = window.garment !== undefined

const KEY_NAME = 'session-key'

const STOPPED = { message: 'Garment Studio is no longer running.', fix: 'Start it again with "garment ui".' }
const LINK_USED = { message: 'This link has been used.', fix: 'Start "garment ui" again for a new one.' }

async function post(path: string, secret: string | null, body?: BodyInit): Promise<Response> {
  const headers = { Authorization: `Bearer ${secret}` }
  const response = await fetch(`/api/${path}`, { method: 'POST', headers, body, referrerPolicy: 'origin' }).catch(
    () => {
      throw new InputError(STOPPED)
    },
  )
  if (!response.ok) throw new InputError(response.status === 401 ? LINK_USED : { message: await response.text() })
  return response
}

/** Trades the link's token for a key, which is kept so that a reload or a second tab still works. */
async function sessionKey(): Promise<string | null> {
  const token = location.hash.slice(1)
  if (token) {
    history.replaceState(null, '', '/')
    const response = await post('session', token).catch(() => undefined)
    if (response) localStorage.setItem(KEY_NAME, await response.text())
  }
  return localStorage.getItem(KEY_NAME)
}

/** Reaches the host over IPC in Electron, and over HTTP in a browser. */
export async function connect(onLost: (error: InputError) => void): Promise<Transport> {
  if (window.garment) return window.garment
  const [{ decodeMessage, encodeMessage, frameReader }, key] = await Promise.all([
    import('../../shared/api/wire'),
    sessionKey(),
  ])
  const events = await post('events', key)
  return {
    async call(area, method, input) {
      const response = await post('call', key, encodeMessage({ area, method, input }))
      return decodeMessage(new Uint8Array(await response.arrayBuffer())) as Reply
    },
    listen(listener) {
      const lost = (): void => onLost(new InputError(STOPPED))
      const write = frameReader((event) => listener(event as ApiEvent))
      events.body?.pipeTo(new WritableStream({ write })).then(lost, lost)
    },
  }
}
