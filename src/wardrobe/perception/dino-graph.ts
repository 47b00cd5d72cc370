/** DINOv2 small (Oquab et al., 2023) and our clothes parser on top of it, as one LiteRT graph. */
import type { GraphTensor } from './tflite'
import { Transformer } from './transformer'
import type { Weights } from './weights'

export const PATCH = 14
export const WIDTH = 384
export const MOST_PATCHES = 600
const LAYERS = 12
/** Features are read after these layers. The parser corrects the others, so that it names a garment as a whole. */
const FROZEN_LAYERS = 9

/**
 * The graph takes each token's pixels and what is added to its embedding, so it serves any grid of that many. It gives
 * each token's features and the parser's logits.
 */
export function dinoModel(weights: Weights): Uint8Array {
  const tokens = MOST_PATCHES + 1
  const graph = new Transformer(weights)
  const encode = (input: GraphTensor, layer: number): GraphTensor => {
    const name = `encoder.layer.${layer}`
    /** With its low-rank correction (LoRA; Hu et al., 2021), past the frozen layers. */
    const dense = (x: GraphTensor, part: string): GraphTensor => {
      const own = graph.dense(x, `${name}.${part}`)
      if (layer < FROZEN_LAYERS) return own
      return graph.add(own, graph.dense(graph.dense(x, `parser.${name}.${part}.down`), `parser.${name}.${part}.up`))
    }
    const [first, second] = [1, 2].map((which) => weights(`${name}.layer_scale${which}.lambda1`))
    const seen = graph.normalise(input, `${name}.norm1`)
    const attended = graph.attend(['query', 'key', 'value'].map((part) => dense(seen, `attention.attention.${part}`)))
    const x = graph.add(input, graph.times(dense(attended, 'attention.output.dense'), first))
    const hidden = graph.apply('gelu', [dense(graph.normalise(x, `${name}.norm2`), 'mlp.fc1')])
    return graph.add(x, graph.times(dense(hidden, 'mlp.fc2'), second))
  }

  const inputs = [graph.tensor([tokens, 3 * PATCH * PATCH]), graph.tensor([tokens, WIDTH])]
  const states = [graph.add(graph.dense(inputs[0], 'embeddings.patch_embeddings.projection'), inputs[1])]
  for (let layer = 0; layer < LAYERS; layer++) states.push(encode(states[layer], layer))
  const features = graph.times(
    graph.apply('subtract', [graph.standardise(states[FROZEN_LAYERS]), graph.floats(weights('parser.mean'))]),
    weights('parser.gain'),
  )
  const context = graph.dense(graph.standardise(states[LAYERS]), 'parser.context')
  const hidden = graph.apply('gelu', [graph.add(graph.dense(features, 'parser.hidden'), context)])
  return graph.toModel(inputs, [features, graph.dense(hidden, 'parser.out')])
}
