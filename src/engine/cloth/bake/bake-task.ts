/** Casts a ray from each texel of the reduced mesh onto the dense one, and writes what it finds into the maps. */
import type { TextureSlot } from '../../../shared/model'
import { toSrgb } from '../../core/render/color'
import type { Task } from '../../core/threads/task'
import { type Cage, LIFT } from './cage'
import {
  ALPHA,
  COLOR,
  type DenseSurface,
  EMISSIVE,
  METALLIC,
  OCCLUSION,
  ROUGHNESS,
  SAMPLE_SIZE,
  sampleSurface,
} from './dense-surface'
import { type FaceGrid, GridTracer } from './face-grid'
import { openness } from './occlusion'
import { REACH } from './reach'

/** An item of the task is a square of this many texels a side, whose rays stay in one part of the dense mesh. */
export const TILE = 64
/** A ray goes on through transparent stitches and the backs of folds, up to this many faces. */
const MOST_HITS = 6
const PAST_HIT = 0.00001
/** Dense cloth that is steeper than this cosine beside a texel whose ray missed is the wall at the cloth's edge. */
const WALL = 0.7
/** The least of a baked normal that points along the mesh's own. Godot works that part out from the other two. */
const LEAST_UP = 0.15

export interface BakeSetup {
  cage: Cage
  dense: DenseSurface
  grid: FaceGrid
  side: number
  facesOfTexels: Int32Array
  /** RGBA in shared memory. The occlusion map gets only what the source's own has. */
  maps: Partial<Record<TextureSlot, Uint8Array>>
  /** In shared memory: a value for every `occlusionStep`th texel of every such row. */
  occlusionRays: Uint8Array
  occlusionStep: number
}

export const bakeTask: Task<BakeSetup, void, void> = {
  name: 'bake',
  start(setup) {
    const baker = new TexelBaker(setup)
    return () => (tile) => baker.bakeTile(tile)
  },
}

const toByte = (unit: number): number => (unit <= 0 ? 0 : unit >= 1 ? 255 : unit * 255 + 0.5)

class TexelBaker {
  private readonly dense: GridTracer
  private readonly reduced: GridTracer
  /** The reduced mesh at the texel: its position, its unit normal, and its tangent. */
  private readonly frame = new Float64Array(9)
  /** The first point that the ray met, and the unit normal on its outer side. */
  private readonly found = new Float64Array(6)
  private readonly sample = new Float64Array(SAMPLE_SIZE)
  private readonly sum = new Float64Array(SAMPLE_SIZE)
  private readonly earlier = new Float64Array(SAMPLE_SIZE)
  private readonly ray = new Float64Array(6)
  /** For the traced texels of the tile: the one opaque dense face that each met, or -1. */
  private readonly plainFaces = new Int32Array(TILE * TILE)
  private readonly nearFaces = new Uint32Array(4)

  constructor(private readonly setup: BakeSetup) {
    this.dense = new GridTracer(setup.dense, setup.grid)
    this.reduced = new GridTracer(setup.cage.reduced, setup.cage.grid)
  }

  /**
   * Bakes every second texel of every second row first. Most other texels then need to test only the faces that their
   * neighbours hit.
   */
  bakeTile(tile: number): void {
    const { side } = this.setup
    const [left, top] = [(tile % (side / TILE)) * TILE, Math.floor(tile / (side / TILE)) * TILE]
    this.plainFaces.fill(-1)
    for (let y = 0; y < TILE; y += 2) this.bakeRow(left, top, 0, y, 2)
    for (let y = 0; y < TILE; y++) this.bakeRow(left, top, 1 - (y & 1), y, 2 - (y & 1))
  }

  private bakeRow(left: number, top: number, first: number, y: number, stride: number): void {
    const { side, facesOfTexels, cage, maps, occlusionRays, occlusionStep: step } = this.setup
    const row = top + y
    for (let x = first, column = left + x; x < TILE; x += stride, column += stride) {
      const face = facesOfTexels[row * side + column]
      if (face < 0) continue
      if (cage.hasTrim[face] && maps.baseColorTexture) this.traceTwice(face, column, row)
      else {
        this.setFrame(face, column, row)
        if (((x | y) & 1) === 0) this.plainFaces[y * TILE + x] = this.trace(face)
        else if (cage.hasTrim[face] || !this.followNeighbours(face, x, y)) this.trace(face)
      }
      this.write(face, (row * side + column) * 4)
      if (row % step > 0 || column % step > 0) continue
      occlusionRays[((row * side) / step + column) / step] = openness(this.dense, this.found, column / step, row / step)
    }
  }

  /** Tests only the faces that the neighbouring texels hit. Returns false if the texel needs a full trace. */
  private followNeighbours(face: number, x: number, y: number): boolean {
    const { plainFaces, nearFaces } = this
    let count = 0
    for (let row = y & ~1; row <= y + 1 && row < TILE; row += 2) {
      for (let column = x & ~1; column <= x + 1 && column < TILE; column += 2) {
        if (plainFaces[row * TILE + column] < 0) return false
        nearFaces[count++] = plainFaces[row * TILE + column]
      }
    }
    const side = this.setup.cage.sides[face]
    if (!this.dense.castAt(this.aim(REACH * side, -side), 2 * REACH, nearFaces, 0, count)) return false
    this.takeSample()
    if (this.sample[ALPHA] < 1) return false
    this.add(1, true)
    this.notePoint(side)
    return true
  }

  /** A stitch is narrower than a texel, and one ray would draw it in dashes. */
  private traceTwice(face: number, column: number, row: number): void {
    const { sum, earlier } = this
    this.setFrame(face, column - 0.25, row - 0.25)
    this.trace(face)
    earlier.set(sum)
    this.setFrame(face, column + 0.25, row + 0.25)
    this.trace(face)
    for (let i = 0; i < SAMPLE_SIZE; i++) sum[i] = (sum[i] + earlier[i]) / 2
  }

  private setFrame(face: number, column: number, row: number): void {
    const { frame } = this
    const { uvs, positions, normals, tangents } = this.setup.cage
    const at = face * 6
    const x = (column + 0.5) / this.setup.side - uvs[at]
    const y = (row + 0.5) / this.setup.side - uvs[at + 1]
    const abX = uvs[at + 2] - uvs[at]
    const abY = uvs[at + 3] - uvs[at + 1]
    const acX = uvs[at + 4] - uvs[at]
    const acY = uvs[at + 5] - uvs[at + 1]
    const area = abX * acY - acX * abY || 1
    let u = (x * acY - acX * y) / area
    let v = (abX * y - x * abY) / area
    // A texel just outside its face takes a point on the face's edge.
    const total = Math.max(0, u) + Math.max(0, v) + Math.max(0, 1 - u - v)
    u = Math.max(0, u) / total
    v = Math.max(0, v) / total
    const w = 1 - u - v
    for (let i = 0, a = face * 9, t = face * 12; i < 3; i++, a++, t++) {
      frame[i] = positions[a] * w + positions[a + 3] * u + positions[a + 6] * v
      frame[3 + i] = normals[a] * w + normals[a + 3] * u + normals[a + 6] * v
      frame[6 + i] = tangents[t] * w + tangents[t + 4] * u + tangents[t + 8] * v
    }
    normalise(frame, 3)
  }

  /** Aims `ray` along the normal, or against it, from `height` above the texel. */
  private aim(height: number, way: number): Float64Array {
    const { frame, ray } = this
    for (let i = 0; i < 3; i++) {
      ray[i] = frame[i] + frame[3 + i] * height
      ray[3 + i] = frame[3 + i] * way
    }
    return ray
  }

  /**
   * Leaves in `sum` what is seen from outside, looking straight at the texel. Returns the dense face if the ray stopped
   * at one opaque face, and otherwise -1.
   */
  private trace(face: number): number {
    const { frame, sum, dense, reduced } = this
    const { sides, isCovered, isSeeThrough } = this.setup.cage
    const side = sides[face]
    let height = REACH
    if (isCovered[face] && reduced.cast(this.aim(LIFT * side, side), 2 * REACH))
      height = reduced.hit.distance / 2 + LIFT
    let cover = 0
    let alpha = 0
    for (let hits = 0; hits < MOST_HITS && cover < 0.99; hits++) {
      if (!dense.cast(this.aim(height * side, -side), height + REACH)) break
      height -= dense.hit.distance + PAST_HIT
      const isUpright = this.takeSample()
      const share = (1 - cover) * (isSeeThrough[face] ? 1 : this.sample[ALPHA])
      const met = dense.hit.face
      if (cover === 0) this.notePoint(side)
      // A face that looks the other way, with more cloth nearer to the reduced face, is the next layer of a fold.
      if (!isUpright && side > 0 && height > 0 && dense.cast(this.aim(height, -1), 2 * height)) continue
      this.add(share, cover === 0)
      if (this.sample[ALPHA] === 1 && cover === 0) return met
      alpha = this.sample[ALPHA]
      cover += share
    }
    if (cover === 0) {
      dense.closest(frame[0], frame[1], frame[2])
      this.takeSample()
      if (this.uprightness() < WALL) for (let i = 0; i < 3; i++) this.sample[i] = frame[3 + i]
      this.add(1, true)
      this.notePoint(side)
      alpha = this.sample[ALPHA]
    } else if (cover !== 1) for (let i = 0; i < SAMPLE_SIZE; i++) sum[i] /= cover
    sum[ALPHA] = isSeeThrough[face] ? alpha : 1
    return -1
  }

  /** Samples the hit, with its normal turned to the reduced face's front. False if it had to be turned. */
  private takeSample(): boolean {
    const { sample } = this
    const { hit } = this.dense
    sampleSurface(this.setup.dense, hit.face, hit.u, hit.v, sample)
    normalise(sample, 0)
    if (this.uprightness() >= 0) return true
    for (let i = 0; i < 3; i++) sample[i] = -sample[i]
    return false
  }

  private uprightness(): number {
    const { frame, sample } = this
    return sample[0] * frame[3] + sample[1] * frame[4] + sample[2] * frame[5]
  }

  private add(share: number, isFirst: boolean): void {
    const { sample, sum } = this
    for (let i = 0; i < SAMPLE_SIZE; i++) sum[i] = (isFirst ? 0 : sum[i]) + sample[i] * share
  }

  private notePoint(side: number): void {
    const { sample, found } = this
    const { hit } = this.dense
    found[0] = hit.x
    found[1] = hit.y
    found[2] = hit.z
    for (let i = 0; i < 3; i++) found[3 + i] = sample[i] * side
  }

  private write(face: number, at: number): void {
    const { sum } = this
    const { baseColorTexture, normalTexture, occlusionTexture, metallicRoughnessTexture, emissiveTexture } =
      this.setup.maps
    if (normalTexture) {
      this.toTangentSpace(this.setup.cage.tangents[face * 12 + 3])
      for (let i = 0; i < 3; i++) normalTexture[at + i] = toByte(sum[i] * 0.5 + 0.5)
    }
    if (baseColorTexture) {
      for (let i = 0; i < 3; i++) baseColorTexture[at + i] = toSrgb(sum[COLOR + i])
      baseColorTexture[at + 3] = toByte(sum[ALPHA])
    }
    if (metallicRoughnessTexture) {
      metallicRoughnessTexture[at + 1] = toByte(sum[ROUGHNESS])
      metallicRoughnessTexture[at + 2] = toByte(sum[METALLIC])
    }
    if (emissiveTexture) for (let i = 0; i < 3; i++) emissiveTexture[at + i] = toSrgb(sum[EMISSIVE + i])
    if (occlusionTexture) occlusionTexture[at] = toByte(sum[OCCLUSION])
  }

  /** Inverts what a shader does with the normal in `sum`. An interpolated tangent need not be square to its normal. */
  private toTangentSpace(handedness: number): void {
    const { frame, sum } = this
    normalise(frame, 6)
    const nx = frame[3]
    const ny = frame[4]
    const nz = frame[5]
    const tx = frame[6]
    const ty = frame[7]
    const tz = frame[8]
    const skew = nx * tx + ny * ty + nz * tz
    const squared = Math.max(1e-6, 1 - skew * skew)
    const up = sum[0] * nx + sum[1] * ny + sum[2] * nz
    const along = (sum[0] * tx + sum[1] * ty + sum[2] * tz - skew * up) / squared
    const across = sum[0] * (ny * tz - nz * ty) + sum[1] * (nz * tx - nx * tz) + sum[2] * (nx * ty - ny * tx)
    sum[0] = along
    sum[1] = (across * handedness) / Math.sqrt(squared)
    sum[2] = Math.max(LEAST_UP, up - skew * along)
    normalise(sum, 0)
  }
}

function normalise(values: Float64Array, at: number): void {
  const scale =
    1 / (Math.sqrt(values[at] * values[at] + values[at + 1] * values[at + 1] + values[at + 2] * values[at + 2]) || 1)
  for (let i = at; i < at + 3; i++) values[i] *= scale
}
