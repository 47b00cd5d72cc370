/** The layers that vision transformers share, as parts of a LiteRT graph. A tensor has a row for each token. */
import type { Raster } from './raster'
import { Graph, type GraphTensor } from './tflite'
import type { Weights } from './weights'

const HEAD_WIDTH = 64

export class Transformer extends Graph {
  constructor(private readonly weights: Weights) {
    super()
  }

  floats(values: Float32Array): GraphTensor {
    return this.tensor([values.length], values)
  }

  add(first: GraphTensor, second: GraphTensor): GraphTensor {
    return this.apply('add', [first, second])
  }

  times(x: GraphTensor, values: Float32Array): GraphTensor {
    return this.apply('multiply', [x, this.floats(values)])
  }

  linear(x: GraphTensor, matrix: Float32Array, bias: Float32Array): GraphTensor {
    const inputs = [x, this.tensor([bias.length, x.shape[1]], matrix), this.floats(bias)]
    return this.apply('dense', inputs, [x.shape[0], bias.length])
  }

  dense(x: GraphTensor, name: string): GraphTensor {
    return this.linear(x, this.weights(`${name}.weight`), this.weights(`${name}.bias`))
  }

  standardise(x: GraphTensor): GraphTensor {
    const mean = (of: GraphTensor): GraphTensor => this.apply('mean', [of, this.integers([1])], [x.shape[0], 1])
    const centred = this.apply('subtract', [x, mean(x)])
    const variance = this.add(mean(this.apply('multiply', [centred, centred])), this.floats(Float32Array.of(1e-6)))
    return this.apply('multiply', [centred, this.apply('inverseRoot', [variance])])
  }

  normalise(x: GraphTensor, name: string): GraphTensor {
    const scaled = this.times(this.standardise(x), this.weights(`${name}.weight`))
    return this.add(scaled, this.floats(this.weights(`${name}.bias`)))
  }

  attend([queries, keys, values]: GraphTensor[]): GraphTensor {
    const heads = queries.shape[1] / HEAD_WIDTH
    const split = (x: GraphTensor, order: number[]): GraphTensor =>
      this.transpose(this.reshape(x, [x.shape[0], heads, HEAD_WIDTH]), order)
    const asked = this.times(split(queries, [1, 0, 2]), Float32Array.of(HEAD_WIDTH ** -0.5))
    const shape = [heads, queries.shape[0], keys.shape[0]]
    const shares = this.apply('softmax', [this.apply('matrixProduct', [asked, split(keys, [1, 2, 0])], shape)])
    const mixed = this.apply('matrixProduct', [shares, split(values, [1, 0, 2])], asked.shape)
    return this.reshape(this.transpose(mixed, [1, 0, 2]), queries.shape)
  }

  private integers(values: number[]): GraphTensor {
    return this.tensor([values.length], Int32Array.from(values))
  }

  private reshape(x: GraphTensor, shape: number[]): GraphTensor {
    return this.apply('reshape', [x, this.integers(shape)], shape)
  }

  private transpose(x: GraphTensor, order: number[]): GraphTensor {
    const shape = order.map((axis) => x.shape[axis])
    return this.apply('transpose', [x, this.integers(order)], shape)
  }
}

/** A picture's levels in the order that a patch embedding takes them: for one patch, channel by channel, row by row. */
export function patchLevels({ width, data }: Raster, column: number, row: number, side: number): Float32Array {
  const levels = new Float32Array(3 * side * side)
  for (let at = 0; at < levels.length; at++) {
    const y = row * side + (Math.floor(at / side) % side)
    levels[at] = data[(y * width + column * side + (at % side)) * 3 + Math.floor(at / side ** 2)]
  }
  return levels
}
