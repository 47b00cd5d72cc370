/** The image half of SigLIP base (Zhai et al., 2023), which places a picture among phrases that describe it. */
import type { Raster } from './raster'
import { compile, run } from './runtime'
import type { GraphTensor } from './tflite'
import { patchLevels, Transformer } from './transformer'
import type { Weights } from './weights'

export const SIGLIP_SIDE = 224
const PATCH = 16
const GRID = SIGLIP_SIDE / PATCH
/** A patch has as many levels as a token has values, so every stage takes the same shape. */
const SHAPE = [GRID * GRID, 768]
const LAYERS = 12

type Stage = (graph: Transformer, x: GraphTensor, weights: Weights) => GraphTensor

const embedPatches: Stage = (graph, x, weights) =>
  graph.add(
    graph.dense(x, 'embeddings.patch_embedding'),
    graph.tensor(SHAPE, weights('embeddings.position_embedding.weight')),
  )

function feedForward(graph: Transformer, x: GraphTensor, name: string, norm: string): GraphTensor {
  const hidden = graph.apply('gelu', [graph.dense(graph.normalise(x, `${name}.${norm}`), `${name}.mlp.fc1`)])
  return graph.add(x, graph.dense(hidden, `${name}.mlp.fc2`))
}

const encode =
  (name: string): Stage =>
  (graph, x) => {
    const seen = graph.normalise(x, `${name}.layer_norm1`)
    const attended = graph.attend(['q', 'k', 'v'].map((part) => graph.dense(seen, `${name}.self_attn.${part}_proj`)))
    return feedForward(graph, graph.add(x, graph.dense(attended, `${name}.self_attn.out_proj`)), name, 'layer_norm2')
  }

/** One learned query attends to every patch. */
const pool: Stage = (graph, x, weights) => {
  const seen = graph.normalise(x, 'post_layernorm')
  const projected = [graph.tensor([1, SHAPE[1]], weights('head.probe')), seen, seen].map((source, index) => {
    const [matrix, bias] = ['weight', 'bias'].map((part) => {
      const all = weights(`head.attention.in_proj_${part}`)
      return all.subarray((index * all.length) / 3, ((index + 1) * all.length) / 3)
    })
    return graph.linear(source, matrix, bias)
  })
  return feedForward(graph, graph.dense(graph.attend(projected), 'head.attention.out_proj'), 'head', 'layernorm')
}

const STAGES = [embedPatches, ...Array.from({ length: LAYERS }, (_, layer) => encode(`encoder.layers.${layer}`)), pool]

/**
 * A square view's embedding, of unit length. The layers are compiled one at a time, since WebAssembly's memory would
 * hold the whole network twice over and never shrinks.
 */
export async function embedView(siglip: Weights, view: Raster): Promise<Float32Array> {
  const weights: Weights = (name) => siglip(`vision_model.${name}`)
  let state = levelsOf(view)
  for (const stage of STAGES) {
    const graph = new Transformer(weights)
    const input = graph.tensor(SHAPE)
    const model = await compile(graph.toModel([input], [stage(graph, input, weights)]))
    ;[state] = await run(model, [[state, SHAPE]]).finally(() => model.delete())
  }
  const length = Math.hypot(...state)
  // A comparison with NaN is false, so every check would pass.
  if (!(length > 0 && Number.isFinite(length))) throw new Error('SigLIP gave no embedding for the picture.')
  return state.map((value) => value / length)
}

function levelsOf(view: Raster): Float32Array {
  const levels = new Float32Array(SHAPE[0] * SHAPE[1])
  for (let patch = 0; patch < SHAPE[0]; patch++)
    levels.set(patchLevels(view, patch % GRID, Math.floor(patch / GRID), PATCH), patch * SHAPE[1])
  return levels.map((level) => level / 127.5 - 1)
}
