/** Which proxy, if any, a call to an image editor goes through. */
import { join } from 'node:path'
import { getProxyForUrl } from 'proxy-from-env'
import { runProcess } from '../../../engine/io/process/run-process'

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/
const SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS5: 'socks5' }
/** .NET applies Windows' proxy settings, their exceptions and any set-up script. The address comes in a variable. */
const WINDOWS_QUERY = [
  '$url = [Uri]$env:GARMENT_EDITOR_URL',
  '$proxy = [Net.WebRequest]::GetSystemWebProxy()',
  "if ($proxy.IsBypassed($url)) { 'DIRECT' } else { 'PROXY ' + $proxy.GetProxy($url).Authority }",
].join('; ')

/**
 * Returns the proxy's URL. `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY` decide if any is set, and otherwise
 * the system does. `systemAnswer` is the system's choice as a PAC result, such as `PROXY host:8080; DIRECT`, from a
 * caller that has already asked for it.
 */
export async function proxyFor(url: string, systemAnswer?: string): Promise<string | undefined> {
  // A photo for an editor on this computer never leaves it because of a variable.
  const isLocal = LOOPBACK.test(new URL(url).hostname)
  const hasVariables = Object.entries(process.env).some(([name, value]) => value && /^(https?|all)_proxy$/i.test(name))
  if (hasVariables && !isLocal) {
    const named = getProxyForUrl(url)
    // The library gives `host:port` the scheme of the address. As curl reads it, such a proxy speaks plain HTTP.
    return Object.values(process.env).includes(named)
      ? named || undefined
      : named.replace(/^https:/, 'http:') || undefined
  }
  const answer = systemAnswer ?? (process.platform === 'win32' && !isLocal ? await askWindows(url) : '')
  const [, kind, address] = /^\s*(PROXY|HTTPS|SOCKS5) ([^\s;]+)/.exec(answer) ?? []
  return address && `${SCHEMES[kind]}://${address}`
}

/** Where PowerShell is not allowed to answer, the call is made directly. */
async function askWindows(url: string): Promise<string> {
  const file = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe')
  const args = ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY]
  const result = await runProcess({ file, args, env: { GARMENT_EDITOR_URL: url }, timeoutMs: 20_000 }).catch(() => {})
  return result?.output ?? ''
}
