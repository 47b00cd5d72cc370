/** The two networks that are downloaded, loaded once for a thread. */
import type { CompiledModel } from '@litertjs/core'
import { dinoModel } from './dino-graph'
import { DINO, hubWeights, SIGLIP } from './hub'
import { compile } from './runtime'
import { ownWeights, type Weights } from './weights'

interface Networks {
  parser: CompiledModel
  classToken: Float32Array
  /** The class token's, then those of a square grid. */
  positions: Float32Array
  siglip: Weights
}

let loading: { networks: Promise<Networks>; signal?: AbortSignal } | undefined

/** A job calls this before it looks at a picture, so that its cancel stops the download. */
export async function loadNetworks(signal?: AbortSignal): Promise<Networks> {
  loading ??= { networks: load(signal), signal }
  const shared = loading
  return shared.networks.catch((error) => {
    if (loading === shared) loading = undefined
    // Another job began the download and was cancelled, so this one begins it again.
    if (shared.signal?.aborted && !signal?.aborted) return loadNetworks(signal)
    throw error
  })
}

async function load(signal?: AbortSignal): Promise<Networks> {
  const dino = await hubWeights(DINO, signal)
  const siglip = await hubWeights(SIGLIP, signal)
  const own = await ownWeights('clothes-parser')
  const bias = dino('embeddings.patch_embeddings.projection.bias')
  return {
    parser: await compile(dinoModel((name) => (name.startsWith('parser.') ? own : dino)(name))),
    // The class token has no pixels, so the graph gives it the bias alone, which this takes off again.
    classToken: dino('embeddings.cls_token').map((value, at) => value - bias[at]),
    positions: dino('embeddings.position_embeddings'),
    siglip,
  }
}
