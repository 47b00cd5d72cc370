import { readFileSync } from 'node:fs'
import { resourcePath } from '../../package-paths'

/** A Python string in plain ASCII: every character that could end it, or that an editor could change, is escaped. */
export function pythonString(text: string): string {
  const escaped = text.replace(/[^ !#-[\]-~]/gu, (character) => {
    if (character === '"' || character === '\\') return `\\${character}`
    return `\\U${(character.codePointAt(0) as number).toString(16).padStart(8, '0')}`
  })
  return `"${escaped}"`
}

/** One of our Python files, followed by a call of its entry point. */
export function pythonProgram(file: string, entry: string, args: string[]): string {
  return `${readFileSync(resourcePath('md', file), 'utf8')}\n\n${entry}(${args.map(pythonString).join(', ')})\n`
}
