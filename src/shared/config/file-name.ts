const FORBIDDEN = /[<>:"/\\|?*\p{Cc}]/u
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)/i
const MOST_CHARACTERS = 80

/** Why some text cannot be one file or folder name. Windows' rules hold everywhere, as workspaces are shared. */
export function fileNameFault(name: string): string | undefined {
  if (name.trim() === '') return 'is empty'
  if (/[/\\]/.test(name) || name === '..') return 'would lead out of its folder'
  const forbidden = FORBIDDEN.exec(name)?.[0]
  if (forbidden) return `has ${JSON.stringify(forbidden)}, which Windows does not allow in a file name`
  if (/^ |[ .]$/.test(name)) return 'starts with a space or ends with a space or a dot, which Windows drops'
  if (DEVICE.test(name)) return 'is a name that Windows keeps for a device'
  if (name.length > MOST_CHARACTERS) return `is longer than ${MOST_CHARACTERS} characters`
  return undefined
}

/** `pleated_skirt` becomes `PleatedSkirt`, which is also fit to be an identifier in the game. */
export function titleOf(name: string): string {
  const words = name.split(/[^\p{L}\p{M}\p{N}]+/u).map((word) => word.replace(/^./u, (letter) => letter.toUpperCase()))
  return words.join('').replace(/^(?=\d|$)/, 'Garment')
}
