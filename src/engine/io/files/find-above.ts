import { dirname, resolve } from 'node:path'

/** The nearest folder that passes a test, from this one up to the root. */
export function findAbove(folder: string, test: (folder: string) => boolean): string | undefined {
  for (let current = resolve(folder); ; current = dirname(current)) {
    if (test(current)) return current
    if (dirname(current) === current) return undefined
  }
}
