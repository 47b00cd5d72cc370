/** JSON files that the program keeps for the user. Each carries the version of its format. */
import { readFileSync } from 'node:fs'
import { InputError } from '../../../shared/errors'
import { type WriteOptions, writeAtomic } from './atomic'
import { errorCode } from './file-error'

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}

export function writeStored(path: string, version: number, value: object, options?: WriteOptions): Promise<void> {
  return writeAtomic(path, jsonText({ version, ...value }), options)
}

/** The file's content; undefined when it is missing, damaged or of an older format. A newer format is refused. */
export function readStored<T>(path: string, version: number): T | undefined {
  const { version: found, ...content } = readVersioned(path)
  refuseNewer(path, found, version)
  return found === version ? (content as T) : undefined
}

/** Reads a file that can be made again. Any other version of the format, even a newer one, counts as a missing file. */
export function readCached<T>(path: string, version: number): T | undefined {
  const { version: found, ...content } = readVersioned(path)
  return found === version ? (content as T) : undefined
}

function readVersioned(path: string): { version?: unknown } {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path))) ?? {}
  } catch (error) {
    if (error instanceof SyntaxError || ['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return {}
    throw new InputError({
      file: path,
      message: `The file could not be read (${errorCode(error)}).`,
      fix: 'Close any program that has it open, and check its permissions.',
    })
  }
}

export function refuseNewer(file: string, found: unknown, known: number): void {
  if (typeof found !== 'number' || found <= known) return
  throw new InputError({
    file,
    message: `A newer Garment Studio wrote this file (format ${found}; this one reads ${known}).`,
    fix: 'Update Garment Studio.',
  })
}
