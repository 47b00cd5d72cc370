/** Writes a graph as a LiteRT model. The numbers of operators, options and fields are those of its `schema.fbs`. */
import { Builder } from 'flatbuffers'

export interface GraphTensor {
  index: number
  shape: number[]
}

type Values = Float32Array | Int32Array
/** A table's fields by slot. A number is a 32-bit integer, and an array is a vector of tables. */
type Table = Record<
  number,
  number | string | { byte: number } | { float: number } | { table: object } | ArrayBufferView | object[]
>

const OPERATORS = {
  add: { code: 0, optionsType: 11, options: {} },
  dense: { code: 9, optionsType: 8, options: {} },
  multiply: { code: 18, optionsType: 21, options: {} },
  reshape: { code: 22, optionsType: 0, options: {} },
  softmax: { code: 25, optionsType: 9, options: { 0: { float: 1 } } },
  transpose: { code: 39, optionsType: 26, options: {} },
  mean: { code: 40, optionsType: 27, options: { 0: { byte: 1 } } },
  subtract: { code: 41, optionsType: 28, options: {} },
  inverseRoot: { code: 76, optionsType: 0, options: {} },
  matrixProduct: { code: 126, optionsType: 101, options: {} },
  gelu: { code: 150, optionsType: 116, options: {} },
} satisfies Record<string, { code: number; optionsType: number; options: Table }>
const TYPES = { float: 0, integer: 2 }

export class Graph {
  private readonly tensors: Table[] = []
  private readonly buffers: Table[] = [{}]
  private readonly operators: Table[] = []

  /** A constant, or without values a tensor of floats. */
  tensor(shape: number[], values?: Values): GraphTensor {
    const bytes = values && new Uint8Array(values.buffer, values.byteOffset, values.byteLength)
    this.tensors.push({
      0: Int32Array.from(shape),
      1: { byte: values instanceof Int32Array ? TYPES.integer : TYPES.float },
      2: bytes ? this.buffers.push({ 0: bytes }) - 1 : 0,
      // LiteRT tells a model's inputs and outputs apart by name.
      3: `tensor${this.tensors.length}`,
    })
    return { index: this.tensors.length - 1, shape }
  }

  apply(name: keyof typeof OPERATORS, inputs: GraphTensor[], shape = inputs[0].shape): GraphTensor {
    const output = this.tensor(shape)
    const { optionsType, options } = OPERATORS[name]
    this.operators.push({
      0: Object.keys(OPERATORS).indexOf(name),
      1: indicesOf(inputs),
      2: indicesOf([output]),
      3: { byte: optionsType },
      4: optionsType > 0 ? { table: options } : 0,
    })
    return output
  }

  toModel(inputs: GraphTensor[], outputs: GraphTensor[]): Uint8Array {
    const builder = new Builder(1 << 26)
    const model = {
      0: 3,
      1: Object.values(OPERATORS).map(({ code }) => ({ 0: { byte: Math.min(code, 127) }, 3: code })),
      2: [{ 0: this.tensors, 1: indicesOf(inputs), 2: indicesOf(outputs), 3: this.operators }],
      4: this.buffers,
    }
    builder.finish(writeTable(builder, model), 'TFL3')
    return builder.asUint8Array()
  }
}

const indicesOf = (tensors: GraphTensor[]): Int32Array => Int32Array.from(tensors, ({ index }) => index)

function writeTable(builder: Builder, table: object): number {
  // What a table points to is written before the table itself.
  const writers = Object.entries(table as Table).map(([key, value]) => {
    const slot = Number(key)
    if (typeof value === 'number') return () => builder.addFieldInt32(slot, value, 0)
    if (typeof value === 'string') {
      const text = builder.createString(value)
      return () => builder.addFieldOffset(slot, text, 0)
    }
    if ('byte' in value) return () => builder.addFieldInt8(slot, value.byte, 0)
    if ('float' in value) return () => builder.addFieldFloat32(slot, value.float, 0)
    const offset = 'table' in value ? writeTable(builder, value.table) : writeVector(builder, value)
    return () => builder.addFieldOffset(slot, offset, 0)
  })
  builder.startObject(Math.max(-1, ...Object.keys(table).map(Number)) + 1)
  for (const write of writers) write()
  return builder.endObject()
}

function writeVector(builder: Builder, values: ArrayBufferView | object[]): number {
  if (Array.isArray(values)) {
    const offsets = values.map((table) => writeTable(builder, table))
    builder.startVector(4, offsets.length, 4)
    for (const offset of offsets.toReversed()) builder.addOffset(offset)
    return builder.endVector()
  }
  builder.prep(16, values.byteLength)
  const offset = builder.createByteVector(new Uint8Array(values.buffer, values.byteOffset, values.byteLength))
  // The vector was written as bytes, and its length must count elements.
  const buffer = builder.dataBuffer()
  buffer.writeInt32(buffer.capacity() - offset, (values as Values).length)
  return offset
}
