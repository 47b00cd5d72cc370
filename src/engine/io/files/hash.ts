import { createHash, subtle } from 'node:crypto'
import { createReadStream, readFileSync, statSync } from 'node:fs'

const POOL_BYTES = 512 * 1024
const STREAM_BYTES = 64 * 1024 ** 2

/** SHA-256, in hex. */
export function hashBytes(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex')
}

/** The same as `hashBytes`, but large data is hashed by the thread pool while this thread computes. */
export async function hashInBackground(data: Uint8Array | string): Promise<string> {
  if (typeof data === 'string' || data.length < POOL_BYTES) return hashBytes(data)
  return Buffer.from(await subtle.digest('SHA-256', data)).toString('hex')
}

export async function hashFile(path: string): Promise<string> {
  if (statSync(path).size < STREAM_BYTES) return hashInBackground(readFileSync(path))
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path, { highWaterMark: 4 * 1024 ** 2 })) hash.update(chunk)
  return hash.digest('hex')
}
