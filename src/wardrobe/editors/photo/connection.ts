import { Agent, type Dispatcher, ProxyAgent } from 'undici'

type SocketOptions = Pick<Dispatcher.DispatchOptions, 'reset' | 'headersTimeout' | 'bodyTimeout'>

/** The options go with each request, because a `ProxyAgent` drops its own for plain HTTP and for SOCKS. */
export function dispatcherThrough(proxy: string | undefined, socket: SocketOptions): Dispatcher {
  // Many proxies open tunnels to port 443 alone, so plain HTTP is forwarded.
  const agent = proxy ? new ProxyAgent({ uri: proxy, proxyTunnel: false }) : new Agent()
  return agent.compose((dispatch) => (options, handler) => dispatch({ ...options, ...socket }, handler))
}

/**
 * A `fetch` for an image editor. The user agreed to one address, so it follows no redirect.
 * A socket that was kept alive may have been closed while the verifier held the thread, so each request gets its own.
 * The editor's time limit is the only one: Node's `fetch` would give up after 300 s without an answer.
 */
export function fetchThrough(proxy?: string): typeof fetch {
  return (input, init) => {
    const dispatcher = dispatcherThrough(proxy, { reset: true, headersTimeout: 0, bodyTimeout: 0 })
    return fetch(input, { ...init, redirect: 'error', dispatcher } as unknown as RequestInit)
  }
}
