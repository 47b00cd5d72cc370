/** Weights that are too large to ship come from their makers' pages on Hugging Face, once. */
import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { writeAtomic } from '../../engine/io/files/atomic'
import { userCachePath } from '../../engine/io/files/user-data'
import { toProblem } from '../../shared/errors'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { proxyFor } from '../editors/photo/proxy'
import { type Weights, weightsIn } from './weights'

interface HubModel {
  name: string
  repository: string
  commit: string
  /** The name that it is kept under. */
  file: string
  /** The stretches of the repository's `model.safetensors` that are needed. The first holds its header. */
  ranges: [start: number, end: number][]
  /** Of those stretches, joined. */
  sha256: string
}

export const DINO: HubModel = {
  name: 'DINOv2',
  repository: 'facebook/dinov2-small',
  commit: 'ed25f3a31f01632728cabb09d1542f84ab7b0056',
  file: 'dinov2-small.safetensors',
  ranges: [[0, 88_249_960]],
  sha256: 'ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1',
}
/** The half that reads text is left out, since the phrases' embeddings are installed with the program. */
export const SIGLIP: HubModel = {
  name: 'SigLIP',
  repository: 'google/siglip-base-patch16-224',
  commit: '7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed',
  file: 'siglip-base-vision.bin',
  ranges: [
    [0, 48_440],
    [441_135_424, 812_672_320],
  ],
  sha256: '7a3f735ec6fbcd13e8692385668ca17ef1c64852245c14b629e357adb95e598a',
}
const STALL_MS = 60_000

const sizeOf = ({ ranges }: HubModel): number => ranges.reduce((sum, [start, end]) => sum + end - start, 0)
const isWhole = (model: HubModel, bytes: Buffer): boolean =>
  createHash('sha256').update(bytes).digest('hex') === model.sha256

const urlOf = ({ repository, commit }: HubModel): string =>
  `${(process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '')}/${repository}/resolve/${commit}/model.safetensors`

/** A user who saves the file herself has all of it. */
const neededOf = (model: HubModel, bytes: Buffer): Buffer =>
  bytes.length > sizeOf(model) ? Buffer.concat(model.ranges.map((range) => bytes.subarray(...range))) : bytes

export async function hubWeights(model: HubModel, signal?: AbortSignal): Promise<Weights> {
  const leftOut = Math.max(...model.ranges.flat()) - sizeOf(model)
  return weightsIn(await hubFile(model, signal), leftOut)
}

/** The file in the models folder, which is downloaded if it is missing or damaged. */
export async function hubFile(model: HubModel, signal?: AbortSignal): Promise<Buffer> {
  const path = join(resolve(process.env.GARMENT_MODELS || userCachePath('models')), model.file)
  const kept = await readFile(path).then(
    (bytes) => neededOf(model, bytes),
    () => undefined,
  )
  if (kept && isWhole(model, kept)) return kept
  if (kept && process.env.GARMENT_MODELS)
    throw absent(model, `${path} is another file`, `Delete it, and it is downloaded again.`)
  const bytes = await download(model, signal).catch((error) => {
    signal?.throwIfAborted()
    // The message of a failed `fetch` names no reason, and its cause does.
    const reason = toProblem(error.cause ?? error).message || toProblem(error).message
    const fix = `Try again online, or save ${urlOf(model)} as ${path}.`
    throw absent(model, `its download failed (${reason})`, fix)
  })
  // The download serves this thread even when its file is locked or its folder is read-only.
  await writeAtomic(path, bytes, { durable: false }).catch(() => undefined)
  return bytes
}

async function download(model: HubModel, signal?: AbortSignal): Promise<Buffer> {
  const url = urlOf(model)
  const { fetch } = await import('undici')
  const { dispatcherThrough } = await import('../editors/photo/connection')
  const dispatcher = dispatcherThrough(await proxyFor(url), { headersTimeout: STALL_MS, bodyTimeout: STALL_MS })
  const bytes = Buffer.alloc(sizeOf(model))
  let length = 0
  for (const [start, end] of model.ranges) {
    const response = await fetch(url, { dispatcher, signal, headers: { range: `bytes=${start}-${end - 1}` } })
    if (!response.ok) throw new Error(`HTTP ${response.status}`)
    const limit = length + end - start
    for await (const chunk of response.body ?? []) {
      if (length + chunk.length > limit) throw new Error('a larger file came')
      bytes.set(chunk, length)
      length += chunk.length
    }
  }
  if (!isWhole(model, bytes)) throw new Error('another file came')
  return bytes
}

function absent(model: HubModel, reason: string, fix: string): WardrobeError {
  const megabytes = Math.round(sizeOf(model) / 1e6)
  const message = `Photos cannot be checked without the ${model.name} model (${megabytes} MB), and ${reason}.`
  return new WardrobeError('VERIFIER_VISUAL_INSPECTION_UNAVAILABLE', message, fix)
}
