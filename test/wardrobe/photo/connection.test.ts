import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { fetchThrough } from '../../../src/wardrobe/editors/photo/connection'
import { proxyFor } from '../../../src/wardrobe/editors/photo/proxy'
import { serveOnLoopback, serveProxy } from '../../helpers/image-services'

afterEach(() => {
  vi.unstubAllEnvs()
  vi.useRealTimers()
})

describe('a call to an editor', () => {
  it.each(['directly', 'through a proxy'])('outlasts the 300 s that fetch allows by default, %s', async (route) => {
    const server = createServer().listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    const url = `http://127.0.0.1:${server.address().port}`
    // The one server stands for the proxy too.
    const pending = fetchThrough(route === 'directly' ? undefined : url)(url)
    const [request, response] = await once(server, 'request')
    expect(request.headers.connection).toBe('close')
    await vi.advanceTimersByTimeAsync(400_000)
    response.end('late')
    expect(await (await pending).text()).toBe('late')
  })

  it('never reuses a socket, which the server may have closed meanwhile', async () => {
    const { url, server } = await serveOnLoopback(() => new Response('ok'))
    const sockets = []
    server.on('connection', (socket) => sockets.push(socket))
    const send = fetchThrough()
    for (let call = 0; call < 3; call++) {
      expect(await (await send(url, { method: 'POST', body: 'photo' })).text()).toBe('ok')
      await new Promise(setImmediate)
      for (const socket of sockets) socket.destroy()
    }
    expect(sockets).toHaveLength(3)
  })

  it("goes through a proxy with the proxy's password, which the editor does not see", async () => {
    const editor = await serveOnLoopback(() => new Response('ok'))
    const proxy = await serveProxy(editor.url)
    const send = fetchThrough(proxy.url.replace('//', '//ana:secret@'))
    expect(await (await send(`${editor.url}/edit`, { method: 'POST', body: 'photo' })).text()).toBe('ok')
    expect(proxy.seen).toEqual([[`POST ${editor.url}/edit`, `Basic ${btoa('ana:secret')}`]])
    expect(editor.requests[0].headers.has('proxy-authorization')).toBe(false)
  })

  it('asks a proxy for a tunnel to an HTTPS address, and sends nothing when it is refused', async () => {
    const editor = await serveOnLoopback(() => new Response('ok'))
    const proxy = await serveProxy(editor.url)
    await expect(fetchThrough(proxy.url)(editor.url.replace('http', 'https'))).rejects.toThrow('fetch failed')
    expect([proxy.seen, editor.requests]).toEqual([[[`CONNECT ${new URL(editor.url).host}`, undefined]], []])
  })
})

describe('the choice of a proxy', () => {
  it.each([
    ['https://editor.test', {}, 'PROXY office:8080; DIRECT', 'http://office:8080'],
    ['https://editor.test', {}, 'SOCKS5 office:1080', 'socks5://office:1080'],
    ['https://editor.test', {}, 'DIRECT; PROXY office:8080', undefined],
    ['https://editor.test', { HTTPS_PROXY: 'http://own:3128' }, 'PROXY office:8080', 'http://own:3128'],
    ['https://editor.test', { HTTPS_PROXY: 'own:3128' }, 'DIRECT', 'http://own:3128'],
    ['https://editor.test', { HTTPS_PROXY: 'http://own:3128', NO_PROXY: '.test' }, 'PROXY office:8080', undefined],
    ['http://127.0.0.1:8188', { HTTP_PROXY: 'http://own:3128' }, undefined, undefined],
    ['http://localhost:8188', { ALL_PROXY: 'http://own:3128' }, 'DIRECT', undefined],
  ])('for %s with %j and %s is %s', async (url, variables, system, expected) => {
    for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined)
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
    expect(await proxyFor(url, system)).toBe(expected)
  })
})
