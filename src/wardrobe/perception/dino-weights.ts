/** DINOv2's weights are too large to ship, so they come from their makers' page on Hugging Face, once. */
import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { writeAtomic } from '../../engine/io/files/atomic'
import { userCachePath } from '../../engine/io/files/user-data'
import { toProblem } from '../../shared/errors'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { proxyFor } from '../editors/photo/proxy'

const FILE = 'facebook/dinov2-small/resolve/main/model.safetensors'
const SHA256 = 'ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1'
const BYTES = 88_249_960
const STALL_MS = 60_000

const isWhole = (bytes: Buffer): boolean => createHash('sha256').update(bytes).digest('hex') === SHA256

/** The file in the models folder, which is downloaded if it is missing or damaged. */
export async function dinoWeights(signal?: AbortSignal): Promise<Buffer> {
  const path = join(resolve(process.env.GARMENT_MODELS || userCachePath('models')), 'dinov2-small.safetensors')
  const kept = await readFile(path).catch(() => undefined)
  if (kept && isWhole(kept)) return kept
  if (kept && process.env.GARMENT_MODELS)
    throw absent(`${path} is another file`, `Delete it, and it is downloaded again.`)
  const url = `${(process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '')}/${FILE}`
  const bytes = await download(url, signal).catch((error) => {
    signal?.throwIfAborted()
    // The message of a failed `fetch` names no reason, and its cause does.
    const reason = toProblem(error.cause ?? error).message || toProblem(error).message
    throw absent(`its download failed (${reason})`, `Try again online, or save ${url} as ${path}.`)
  })
  // The download serves this thread even when its file is locked or its folder is read-only.
  await writeAtomic(path, bytes, { durable: false }).catch(() => undefined)
  return bytes
}

async function download(url: string, signal?: AbortSignal): Promise<Buffer> {
  const { fetch } = await import('undici')
  const { dispatcherThrough } = await import('../editors/photo/connection')
  const dispatcher = dispatcherThrough(await proxyFor(url), { headersTimeout: STALL_MS, bodyTimeout: STALL_MS })
  const response = await fetch(url, { dispatcher, signal })
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  const bytes = Buffer.alloc(BYTES)
  let length = 0
  for await (const chunk of response.body ?? []) {
    if (length + chunk.length > BYTES) throw new Error('a larger file came')
    bytes.set(chunk, length)
    length += chunk.length
  }
  if (!isWhole(bytes)) throw new Error('another file came')
  return bytes
}

function absent(reason: string, fix: string): WardrobeError {
  const message = `Photos cannot be checked without the DINOv2 model (88 MB), and ${reason}.`
  return new WardrobeError('VERIFIER_VISUAL_INSPECTION_UNAVAILABLE', message, fix)
}
