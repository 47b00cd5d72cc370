import { readFile } from 'node:fs/promises'
import { resourcePath } from '../../engine/package-paths'

export type Weights = (name: string) => Float32Array

const known = new Map<string, Weights>()

/** Reads a safetensors file of 32-bit floats, from which that many bytes may have been left out after the header. */
export function weightsIn(file: Buffer, leftOut = 0): Weights {
  const start = 8 + file.readUInt32LE(0)
  const header: Record<string, { data_offsets: [number, number] }> = JSON.parse(file.toString('utf8', 8, start))
  return (name) => {
    const [from, to] = header[name].data_offsets.map((offset) => file.byteOffset + start + offset - leftOut)
    return new Float32Array(file.buffer.slice(from, to))
  }
}

/** Weights that are installed with the program. `scripts/photo_models` makes them. */
export async function ownWeights(name: 'clothes-parser' | 'garment-phrases'): Promise<Weights> {
  const weights = known.get(name) ?? weightsIn(await readFile(resourcePath('models', `${name}.safetensors`)))
  known.set(name, weights)
  return weights
}
