/** Stand-ins, on loopback, for the image services, which answer as their documentation says. */
import { createServer, request as forward } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { readImage } from '../../src/engine/io/image/read-image'

/** `answer(request)` gives a Response, or a promise that never settles. The server closes with the test. */
export async function serveOnLoopback(answer) {
  const requests = []
  const server = createServer(async (incoming, outgoing) => {
    const body = await buffer(incoming)
    const { method, headers } = incoming
    const request = new Request(`${url}${incoming.url}`, { method, headers, body: method === 'GET' ? null : body })
    requests.push(request.clone())
    const response = await answer(request)
    outgoing.writeHead(response.status, Object.fromEntries(response.headers))
    outgoing.end(Buffer.from(await response.arrayBuffer()))
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  const url = `http://127.0.0.1:${server.address().port}`
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  return { url, requests, server }
}

/** A proxy that forwards plain HTTP to `origin` alone, and opens no tunnel. `seen` has each request and its password. */
export async function serveProxy(origin) {
  const { url, server } = await serveOnLoopback(() => new Response())
  const seen = []
  const note = ({ method, url, headers }) => seen.push([`${method} ${url}`, headers['proxy-authorization']])
  server.removeAllListeners('request').on('request', (incoming, outgoing) => {
    note(incoming)
    if (!incoming.url.startsWith(`${origin}/`)) return outgoing.writeHead(403).end()
    const { 'proxy-authorization': _password, ...headers } = incoming.headers
    const relay = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers))
    incoming.pipe(
      forward(incoming.url, { method: incoming.method, headers }, relay).on('error', () => outgoing.destroy()),
    )
  })
  server.on('connect', (incoming, socket) => {
    note(incoming)
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  return { url, seen }
}

const base64 = (bytes) => Buffer.from(bytes).toString('base64')
const imageOf = async (file) => readImage(new Uint8Array(await file.arrayBuffer()))
const alphaIsZero = (image) => (pixel) => image.data[pixel * 4 + 3] === 0

// In each of these, `draw(photo, isEdited)` gives the files to send back. `isEdited(pixel)` follows the service's mask.

export const openAiStandIn = (draw) => async (request) => {
  const form = await request.formData()
  const [photo, mask] = [await imageOf(form.getAll('image[]')[0]), await imageOf(form.get('mask'))]
  const [width, height] = form.get('size').split('x').map(Number)
  const isLegal = width % 16 === 0 && height % 16 === 0 && width * height >= 655_360 && height <= width * 3
  if (
    !request.url.endsWith('/images/edits') ||
    !isLegal ||
    mask.width !== photo.width ||
    mask.height !== photo.height
  ) {
    return Response.json({ error: { message: 'Invalid size.', code: 'invalid_value' } }, { status: 400 })
  }
  return Response.json({ data: (await draw(photo, alphaIsZero(mask))).map((file) => ({ b64_json: base64(file) })) })
}

export const geminiStandIn = (draw) => async (request) => {
  const pictures = (await request.json()).contents[0].parts.filter((part) => part.inlineData)
  const decode = (part) => part && readImage(Buffer.from(part.inlineData.data, 'base64'))
  const mask = await decode(pictures.find((part) => part.imageMetadata?.referenceType === 'MASK'))
  const files = await draw(await decode(pictures[0]), (pixel) => mask?.data[pixel * 4] === 255)
  const parts = files.map((file) => ({ inlineData: { mimeType: 'image/png', data: base64(file) } }))
  const draft = { thought: true, inlineData: pictures[0].inlineData }
  return Response.json({
    candidates: [{ content: { parts: [draft, { text: 'Here.' }, ...parts] }, finishReason: 'STOP' }],
  })
}
