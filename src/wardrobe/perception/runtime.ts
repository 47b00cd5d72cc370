/** Runs networks on LiteRT's WebAssembly build. MediaPipe's are copied from Google's own packages. */
import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { compileFunction } from 'node:vm'
import type { CompiledModel } from '@litertjs/core'
import type { Image } from '../../engine/core/image/image'
import { vendoredPath } from '../../engine/package-paths'
import { toProblem } from '../../shared/errors'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { cutOut, type Frame } from './raster'

interface Network {
  file: string
  /** Its place in a file that packs several. The packages are pinned to exact versions for this. */
  bytes?: [start: number, end: number]
  side: number
  /** The input value of black; white is 1. */
  black: number
}

const FACE_PACK = '@mediapipe/face_mesh/face_mesh_solution_packed_assets.data'
export const NETWORKS = {
  personDetector: { file: '@mediapipe/pose/pose_solution_packed_assets.data', side: 224, black: -1 },
  pose: { file: '@mediapipe/pose/pose_landmark_full.tflite', side: 256, black: 0 },
  faceDetector: { file: FACE_PACK, bytes: [3_757_224, 3_986_256], side: 128, black: -1 },
  faceMesh: { file: FACE_PACK, bytes: [2_495_952, 3_737_848], side: 192, black: 0 },
} satisfies Record<string, Network>
export type NetworkName = keyof typeof NETWORKS

type LiteRt = typeof import('@litertjs/core')

const models = new Map<NetworkName, Promise<CompiledModel>>()
let runtime: Promise<LiteRt> | undefined

/** The network's outputs, in its own order, for what the frame holds. */
export async function infer(name: NetworkName, image: Image, frame: Frame): Promise<Float32Array[]> {
  const { file, bytes, side, black }: Network = NETWORKS[name]
  const model =
    models.get(name) ??
    readFile(vendoredPath(file)).then((whole) => compile(whole.subarray(...(bytes ?? []))), unavailable)
  models.set(name, model)
  const levels = cutOut(image, frame, side).data
  for (let at = 0; at < levels.length; at++) levels[at] = black + (levels[at] / 255) * (1 - black)
  return run(await model, [[levels, [1, side, side, 3]]])
}

export async function compile(model: Uint8Array): Promise<CompiledModel> {
  return (await liteRt()).loadAndCompile(model, { accelerator: 'wasm' }).catch(unavailable)
}

export async function run(
  model: CompiledModel,
  inputs: [values: Float32Array, shape: number[]][],
): Promise<Float32Array[]> {
  const { Tensor } = await liteRt()
  const tensors = inputs.map(([values, shape]) => new Tensor(values as Float32Array<ArrayBuffer>, shape))
  const outputs = await model.run(tensors)
  const values = outputs.map((output) => Float32Array.from(output.toTypedArray()))
  for (const tensor of [...tensors, ...outputs]) tensor.delete()
  return values
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit))

function liteRt(): Promise<LiteRt> {
  runtime ??= startRuntime().catch(unavailable)
  return runtime
}

/** LiteRT's WebAssembly runs under Node, but its loader expects a web worker, whose globals it is lent meanwhile. */
async function startRuntime(): Promise<LiteRt> {
  const liteRt = await import('@litertjs/core')
  const script = vendoredPath('@litertjs/core/wasm/litert_wasm_compat_internal.js')
  const source = `${await readFile(script, 'utf8')}\nreturn ModuleFactory`
  const factory = compileFunction(source, ['require', '__dirname'])(createRequire(script), dirname(script))
  const silent = (): void => undefined
  const lent = { self: { ModuleFactory: () => factory({ print: silent, printErr: silent }) }, importScripts: silent }
  const { create } = liteRt.Environment
  Object.assign(globalThis, lent)
  // Left to itself it looks for a GPU, and warns on the console that Node has none.
  liteRt.Environment.create = () => create({ webGpuDevice: null })
  try {
    await liteRt.loadLiteRt(script)
  } finally {
    liteRt.Environment.create = create
    for (const name of Object.keys(lent)) Reflect.deleteProperty(globalThis, name)
  }
  return liteRt
}

function unavailable(error: unknown): never {
  throw new WardrobeError(
    'VERIFIER_VISUAL_INSPECTION_UNAVAILABLE',
    `The models that look at photos could not be loaded (${toProblem(error).message.split('\n')[0]}).`,
    'Install Garment Studio again.',
  )
}
