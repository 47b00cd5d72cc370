/** DINOv2 small (Oquab et al., 2023) and our clothes parser on top of it, as one LiteRT graph. */
import { Graph, type GraphTensor } from './tflite'

export const PATCH = 14
export const WIDTH = 384
const HEADS = 6
/** The parser was fitted to the ninth of the twelve layers, which saves a quarter of the time. */
const LAYERS = 9

export type Weights = (name: string) => Float32Array

/** Reads a safetensors file of 32-bit floats. */
export function weightsIn(file: Buffer): Weights {
  const start = 8 + file.readUInt32LE(0)
  const header: Record<string, { data_offsets: [number, number] }> = JSON.parse(file.toString('utf8', 8, start))
  return (name) => {
    const [from, to] = header[name].data_offsets.map((offset) => file.byteOffset + start + offset)
    return new Float32Array(file.buffer.slice(from, to))
  }
}

/**
 * The graph takes each token's pixels and what is added to its embedding, so it serves any grid of that many. It gives
 * each token's features and the parser's logits.
 */
export function dinoModel(weights: Weights, tokens: number): Uint8Array {
  const graph = new Graph()
  const floats = (values: Float32Array): GraphTensor => graph.tensor([values.length], values)
  const integers = (values: number[]): GraphTensor => graph.tensor([values.length], Int32Array.from(values))
  const reshape = (x: GraphTensor, shape: number[]): GraphTensor => graph.apply('reshape', [x, integers(shape)], shape)
  const transpose = (x: GraphTensor, order: number[]): GraphTensor =>
    graph.apply(
      'transpose',
      [x, integers(order)],
      order.map((axis) => x.shape[axis]),
    )
  const mean = (x: GraphTensor): GraphTensor => graph.apply('mean', [x, integers([1])], [tokens, 1])

  const times = (x: GraphTensor, values: Float32Array): GraphTensor => graph.apply('multiply', [x, floats(values)])
  const dense = (x: GraphTensor, name: string): GraphTensor => {
    const bias = weights(`${name}.bias`)
    const matrix = graph.tensor([bias.length, x.shape[1]], weights(`${name}.weight`))
    return graph.apply('dense', [x, matrix, floats(bias)], [tokens, bias.length])
  }
  const standardise = (x: GraphTensor): GraphTensor => {
    const centred = graph.apply('subtract', [x, mean(x)])
    const variance = graph.apply('add', [
      mean(graph.apply('multiply', [centred, centred])),
      floats(Float32Array.of(1e-6)),
    ])
    return graph.apply('multiply', [centred, graph.apply('inverseRoot', [variance])])
  }
  const normalise = (x: GraphTensor, name: string): GraphTensor =>
    graph.apply('add', [times(standardise(x), weights(`${name}.weight`)), floats(weights(`${name}.bias`))])
  const attend = (x: GraphTensor, name: string): GraphTensor => {
    const heads = (part: string, order: number[]): GraphTensor =>
      transpose(reshape(dense(x, `${name}.${part}`), [tokens, HEADS, WIDTH / HEADS]), order)
    const queries = times(heads('query', [1, 0, 2]), Float32Array.of(Math.sqrt(HEADS / WIDTH)))
    const scores = graph.apply('matrixProduct', [queries, heads('key', [1, 2, 0])], [HEADS, tokens, tokens])
    const mixed = graph.apply(
      'matrixProduct',
      [graph.apply('softmax', [scores]), heads('value', [1, 0, 2])],
      queries.shape,
    )
    return reshape(transpose(mixed, [1, 0, 2]), x.shape)
  }

  const inputs = [graph.tensor([tokens, 3 * PATCH * PATCH]), graph.tensor([tokens, WIDTH])]
  let x = graph.apply('add', [dense(inputs[0], 'embeddings.patch_embeddings.projection'), inputs[1]])
  for (let layer = 0; layer < LAYERS; layer++) {
    const name = `encoder.layer.${layer}`
    const [first, second] = [1, 2].map((which) => weights(`${name}.layer_scale${which}.lambda1`))
    const attended = attend(normalise(x, `${name}.norm1`), `${name}.attention.attention`)
    x = graph.apply('add', [x, times(dense(attended, `${name}.attention.output.dense`), first)])
    const hidden = graph.apply('gelu', [dense(normalise(x, `${name}.norm2`), `${name}.mlp.fc1`)])
    x = graph.apply('add', [x, times(dense(hidden, `${name}.mlp.fc2`), second)])
  }
  const features = times(
    graph.apply('subtract', [standardise(x), floats(weights('parser.mean'))]),
    weights('parser.gain'),
  )
  const logits = dense(graph.apply('gelu', [dense(features, 'parser.hidden')]), 'parser.out')
  return graph.toModel(inputs, [features, logits])
}
