import { Agent, type Dispatcher, ProxyAgent } from 'undici'

/**
 * A socket that was kept alive may have been closed while the verifier held the thread, so each request gets its own.
 * The editor's time limit is the only one: Node's `fetch` would give up after 300 s without an answer.
 * These go with the request, because a `ProxyAgent` drops its own options for plain HTTP and for SOCKS.
 */
const withOwnSocket: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) =>
  dispatch({ ...options, reset: true, headersTimeout: 0, bodyTimeout: 0 }, handler)

/** A `fetch` for an image editor. The user agreed to one address, so it follows no redirect. */
export function fetchThrough(proxy?: string): typeof fetch {
  return (input, init) => {
    // Many proxies open tunnels to port 443 alone, so plain HTTP is forwarded.
    const agent = proxy ? new ProxyAgent({ uri: proxy, proxyTunnel: false }) : new Agent()
    const dispatcher = agent.compose(withOwnSocket)
    return fetch(input, { ...init, redirect: 'error', dispatcher } as unknown as RequestInit)
  }
}
