/** Finds a method's declarations and calls in C# that has no comments. */

export interface Parameter {
  type: string
  name: string
  isOptional: boolean
  /** Whether the parameter is a `params` array, which takes any number of arguments. */
  isRest: boolean
}

export interface Call {
  /** What stands before the method's name, with its dot, such as `Catalog.`. Empty for a bare call. */
  receiver: string
  args: string[]
}

const TOKEN = /(?:\$@|@\$?)"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\]|\\.)'|<[\w\s,.?<>[\]]+>|[()[\]{},]/g
const PARAMETER = /^(?:\[[^\]]*\]\s*)*(params\s+)?(?:(?:this|ref|in|out)\s+)?([^=]*[\w>\])?])\s+@?(\w+)\s*(=[\s\S]*)?$/

/** The comma-separated items inside the bracket at `open`, and the offset after its closing bracket. */
export function listAt(code: string, open: number): { items: string[]; end: number } | undefined {
  const token = new RegExp(TOKEN)
  const items: string[] = []
  let [depth, start] = [0, open + 1]
  token.lastIndex = open
  for (let match = token.exec(code); match; match = token.exec(code)) {
    const [text] = match
    if ('([{'.includes(text)) depth++
    else if (')]}'.includes(text)) depth--
    if (depth === 0 || (depth === 1 && text === ',')) {
      items.push(code.slice(start, match.index).trim())
      start = token.lastIndex
    }
    if (depth === 0) return { items: items.filter(Boolean), end: start }
  }
  return undefined
}

export function usesOf(code: string, method: string): { declarations: Parameter[][]; calls: Call[] } {
  const [declarations, calls]: [Parameter[][], Call[]] = [[], []]
  const use = new RegExp(`"(?:[^"\\\\\\n]|\\\\.)*"|(?<![\\w.])((?:\\w+\\.)*)${method}\\s*\\(`, 'g')
  for (const match of code.matchAll(use)) {
    const list = match[1] === undefined ? undefined : listAt(code, match.index + match[0].length - 1)
    if (!list) continue
    if (/^\s*(\{|=>)/.test(code.slice(list.end, list.end + 200))) declarations.push(list.items.map(parameterOf))
    else calls.push({ receiver: match[1], args: list.items })
  }
  return { declarations, calls }
}

function parameterOf(text: string): Parameter {
  const [, rest, type = '', name = text, fallback] = PARAMETER.exec(text) ?? []
  return { type: type.trim(), name, isOptional: Boolean(rest || fallback), isRest: Boolean(rest) }
}

export function accepts(parameters: Parameter[], count: number): boolean {
  const required = parameters.filter(({ isOptional }) => !isOptional).length
  return count >= required && (count <= parameters.length || parameters.some(({ isRest }) => isRest))
}
