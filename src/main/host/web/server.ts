/** Serves the app's page and API to a browser on this machine. */
import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import sirv from 'sirv'
import { builtPath } from '../../../engine/package-paths'
import type { ApiEvent } from '../../../shared/api/define'
import { decodeMessage, encodeFrame, encodeMessage } from '../../../shared/api/wire'
import { LIMITS } from '../../../shared/limits'
import { startAreas } from '../core/dispatch'
import type { Host } from '../core/host'
import { PAGE_HEADERS } from '../core/page-headers'

const LOOPBACK = '127.0.0.1'

const newSecret = (): string => randomBytes(32).toString('base64url')

function presents(request: IncomingMessage, secret: string | undefined): boolean {
  const [given, wanted] = [Buffer.from(request.headers.authorization ?? ''), Buffer.from(`Bearer ${secret}`)]
  return secret !== undefined && given.length === wanted.length && timingSafeEqual(given, wanted)
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(reason)
}

function streamEvents(host: Host, response: ServerResponse): void {
  const forward = (event: ApiEvent): void => void response.write(encodeFrame(event))
  response.writeHead(200, { 'Content-Type': 'application/octet-stream' }).flushHeaders()
  host.on('send', forward)
  response.on('close', () => host.off('send', forward))
}

/**
 * Listens on loopback and returns the link to open. The link's token works once: the page trades it for a key
 * that it sends as a header, because a cookie would also go to every other server on this machine.
 */
export async function serveToBrowser(host: Host, port: number): Promise<string> {
  const dispatch = startAreas(host)
  const servePage = sirv(builtPath('renderer'), { etag: true })
  const key = newSecret()
  let token: string | undefined = newSecret()

  const server = createServer((request, response) => {
    route(request, response).catch(() => refuse(response, 400, 'The request could not be read.'))
  })
  await once(server.listen(port, LOOPBACK), 'listening')
  host.onClose(() => server.close().closeAllConnections())
  const address = `${LOOPBACK}:${(server.address() as AddressInfo).port}`

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value)
    if (request.headers.host !== address) return refuse(response, 403, `Open the app at ${address}.`)
    if (request.method === 'GET') return void servePage(request, response)
    if (request.headers.origin !== `http://${address}`) return refuse(response, 403, 'Only the app may call this.')
    if (request.url === '/api/session' && presents(request, token)) {
      token = undefined
      return void response.end(key)
    }
    if (!presents(request, key)) return refuse(response, 401, 'The link is wrong or has been used.')
    if (request.url === '/api/events') return streamEvents(host, response)
    if (request.url !== '/api/call') return refuse(response, 404, 'There is nothing here.')
    if (!(Number(request.headers['content-length']) <= LIMITS.sourceBytes)) {
      return refuse(response, 413, 'The request is too large.')
    }
    response.end(encodeMessage(await dispatch(decodeMessage(await buffer(request)))))
  }

  return `http://${address}/#${token}`
}
