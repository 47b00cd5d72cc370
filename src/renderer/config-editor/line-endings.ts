/** CodeMirror holds every line break as one character. These keep a file's own breaks, even mixed ones. */

export const withPlainBreaks = (text: string): string => text.replace(/\r\n?/g, '\n')

export const viewOffset = (text: string, offset: number): number => withPlainBreaks(text.slice(0, offset)).length

export function fileOffset(text: string, offsetInView: number): number {
  let offset = offsetInView
  for (let at = text.indexOf('\r\n'); at >= 0 && at < offset; at = text.indexOf('\r\n', at + 2)) offset++
  return offset
}
