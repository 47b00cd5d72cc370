import type * as z from 'zod'
import { formatPath, type KeyPath } from '../../../shared/config/json'
import { InputError } from '../../../shared/errors'

/** Validates a value against a schema. `within` is the value's own place in `file`, for errors. */
export function readForm<T>(schema: z.ZodType<T>, value: unknown, file: string, within: KeyPath, fix: string): T {
  const result = schema.safeParse(value, { jitless: true })
  if (result.success) return result.data
  const [{ path, message }] = result.error.issues
  const place = formatPath([...within, ...(path as KeyPath)]) || undefined
  throw new InputError({ file, place, message: `${message}.`, fix })
}
