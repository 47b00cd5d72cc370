/** Hashes that hold in another checkout, where git may have changed a text file's line endings. */
import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { markFile } from './file-mark'

export function isTextFile(path: string): boolean {
  return /\.(obj|mtl|gltf|jsonc?|py|sh)$/i.test(path)
}

/** SHA-256 of the file without its carriage returns. */
export async function hashText(path: string): Promise<string> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path, 'latin1')) hash.update(chunk.replaceAll('\r', ''), 'latin1')
  return hash.digest('hex')
}

/** Hashes a file's content, or returns null for a file that is missing or cannot be read. */
export async function hashContent(path: string): Promise<string | null> {
  const { sha256 } = await markFile(path)
  return sha256 && isTextFile(path) ? hashText(path) : sha256
}
