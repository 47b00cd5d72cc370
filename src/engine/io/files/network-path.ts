/**
 * Recognises network paths by their spelling alone, since merely looking up `\\host\share` sends the user's Windows
 * sign-in to that host.
 */

/** The computer that Windows would ask for a path, in lower case. Empty for a device; undefined for a local path. */
export function hostOf(path: string): string | undefined {
  const spelled = path.replaceAll('/', '\\').toLowerCase()
  const device = /^\\(?:\\[?.]|\?\?)\\+(.*)/s.exec(spelled)?.[1]
  if (device === undefined) return /^\\{2,}([^\\]*)/.exec(spelled)?.[1]
  // In a device path, `..` can climb out of the drive or the share.
  if (device.split('\\').includes('..')) return ''
  return /^[a-z]:(\\|$)/.test(device) ? undefined : (/^unc\\+([^\\]*)/.exec(device)?.[1] ?? '')
}

/** Whether a path leads to a computer that none of the `known` paths is on. */
export function isOnOtherHost(path: string, known: string[]): boolean {
  const host = hostOf(path)
  return host !== undefined && !(host && known.some((other) => hostOf(other) === host))
}
