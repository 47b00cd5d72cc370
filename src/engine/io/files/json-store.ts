import { existsSync, readFileSync } from 'node:fs'
import * as z from 'zod'
import { InputError, toProblem } from '../../../shared/errors'
import { refuseNewer, writeStored } from './stored'
import { decodeText } from './text'
import { userDataPath } from './user-data'

export interface JsonStore<Value> {
  /** The stored value, or the schema's defaults when there is no file yet. */
  read(): Promise<Value>
  /** Reads the value at once, without waiting for this thread's pending changes. */
  readNow(): Value
  /** Changes are applied in order, each to what is on disk. A file that cannot be read is never replaced. */
  update(change: (value: Value) => Value): Promise<Value>
}

const versioned = z.looseObject({ version: z.number().int() })

/** A small versioned JSON file in the user's own folder. Every key of the schema needs a default or is optional. */
export function jsonStore<Value extends object>(name: string, schema: z.ZodType<Value>, version = 1): JsonStore<Value> {
  let lastUpdate: Promise<unknown> = Promise.resolve()

  // The read is synchronous, since every config reads the settings and the thread pool costs more than so small a file
  // does.
  function read(): Value {
    const file = userDataPath(name)
    if (!existsSync(file)) return schema.parse({})
    try {
      const { version: found, ...value } = versioned.parse(JSON.parse(decodeText(readFileSync(file))))
      refuseNewer(file, found, version)
      return schema.parse(value)
    } catch (error) {
      if (error instanceof InputError) throw error
      const reason = error instanceof z.ZodError ? z.prettifyError(error) : toProblem(error).message
      throw new InputError({
        file,
        message: `It cannot be read: ${reason}.`,
        fix: 'Correct the file, or delete it to go back to the defaults.',
      })
    }
  }

  async function write(value: Value): Promise<Value> {
    await writeStored(userDataPath(name), version, value)
    return value
  }

  function update(change: (value: Value) => Value): Promise<Value> {
    const done = lastUpdate.then(async () => write(schema.parse(change(read()))))
    lastUpdate = done.catch(() => undefined)
    return done
  }

  return { read: () => lastUpdate.then(read), readNow: read, update }
}
