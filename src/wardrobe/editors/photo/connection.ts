import { Agent, ProxyAgent } from 'undici'

/**
 * A socket that was kept alive may have been closed while the verifier held the thread, so each request gets its own.
 * The editor's time limit is the only one: Node's `fetch` would give up after 300 s without an answer.
 */
const SOCKETS = { pipelining: 0, headersTimeout: 0, bodyTimeout: 0 }

/** A `fetch` for an image editor. The user agreed to one address, so it follows no redirect. */
export function fetchThrough(proxy?: string): typeof fetch {
  return (input, init) => {
    // Many proxies open tunnels to port 443 alone, so plain HTTP is forwarded.
    const dispatcher = proxy ? new ProxyAgent({ ...SOCKETS, uri: proxy, proxyTunnel: false }) : new Agent(SOCKETS)
    return fetch(input, { ...init, redirect: 'error', dispatcher } as unknown as RequestInit)
  }
}
