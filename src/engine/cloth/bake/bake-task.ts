/** Casts a ray from each texel of the reduced mesh onto the dense one, and writes what it finds into the maps. */
import type { TextureSlot } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import type { BvhTree } from '../../core/geometry/bvh-tree'
import { nearerOnFace, SurfacePoint } from '../../core/geometry/triangle'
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
import { openness } from './occlusion'
import { REACH } from './reach'

/** An item of the task is a square of this many texels a side, whose rays stay in one part of the dense mesh. */
export const TILE = 64
/** A ray goes on through transparent stitches and the backs of folds, up to this many faces. */
const MOST_HITS = 6
const PAST_HIT = 0.00001
/** The most that one surface rises between two traced texels, in metres. */
const SMOOTH_STEP = 0.002
/** A texture must be read within this many metres of the right point. A smooth normal need not. */
const ON_FACE = 0.0004
/** Dense cloth that is steeper than this cosine beside a texel whose ray missed is the wall at the cloth's edge. */
const WALL = 0.7
/** The least of a baked normal that points along the mesh's own. Godot works that part out from the other two. */
const LEAST_UP = 0.15

export interface BakeSetup {
  cage: Cage
  dense: DenseSurface
  tree: BvhTree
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
  private readonly dense: Bvh
  private readonly reduced: Bvh
  private readonly hit = new SurfacePoint()
  /** The reduced mesh at the texel: its position, its unit normal, and its tangent. */
  private readonly frame = new Float64Array(9)
  /** The first point that the ray met, and the unit normal on its outer side. */
  private readonly found = new Float64Array(6)
  private readonly sample = new Float64Array(SAMPLE_SIZE)
  private readonly sum = new Float64Array(SAMPLE_SIZE)
  private readonly earlier = new Float64Array(SAMPLE_SIZE)
  /** For the traced texels of the tile: the one opaque dense face that each met, or -1, and how high it was. */
  private readonly plainFaces = new Int32Array(TILE * TILE)
  private readonly heights = new Float64Array(TILE * TILE)
  /** It only shortens rays, and changes no result. */
  private lastHeight = 0.001

  constructor(private readonly setup: BakeSetup) {
    this.dense = new Bvh(setup.dense, setup.tree)
    this.reduced = new Bvh(setup.cage.reduced)
  }

  /** Traces every second texel of every second row first. Where those found plain cloth, the rest need no ray. */
  bakeTile(tile: number): void {
    const { side, facesOfTexels, cage, maps, occlusionRays, occlusionStep: step } = this.setup
    const [left, top] = [(tile % (side / TILE)) * TILE, Math.floor(tile / (side / TILE)) * TILE]
    this.plainFaces.fill(-1)
    for (let stride = 2; stride > 0; stride--) {
      for (let y = 0; y < TILE; y += stride) {
        for (let x = 0; x < TILE; x += stride) {
          const [column, row] = [left + x, top + y]
          const face = facesOfTexels[row * side + column]
          if (face < 0 || (stride === 1 && ((x | y) & 1) === 0)) continue
          if (cage.hasTrim[face] && maps.baseColorTexture) this.traceTwice(face, column, row)
          else {
            this.setFrame(face, column, row)
            if (stride === 2) this.notePlain(y * TILE + x, this.trace(face))
            else if (cage.hasTrim[face] || !this.followNeighbours(face, x, y)) this.trace(face)
          }
          this.write(face, (row * side + column) * 4)
          if (row % step > 0 || column % step > 0) continue
          occlusionRays[((row * side) / step + column) / step] = openness(
            this.dense,
            this.found,
            column / step,
            row / step,
          )
        }
      }
    }
  }

  private notePlain(texel: number, isPlain: boolean): void {
    const { hit, frame } = this
    if (isPlain) this.plainFaces[texel] = hit.face
    this.heights[texel] = (hit.x - frame[0]) * frame[3] + (hit.y - frame[1]) * frame[4] + (hit.z - frame[2]) * frame[5]
  }

  /** Samples a dense face that the traced texels round this one met, if they all met one smooth surface. */
  private followNeighbours(face: number, x: number, y: number): boolean {
    const { plainFaces, heights, frame, hit } = this
    const { positions, indices, faceMaterials, looks } = this.setup.dense
    const first = (y & ~1) * TILE + (x & ~1)
    const [across, down] = [x & 1 && x + 1 < TILE ? 2 : 0, y & 1 && y + 1 < TILE ? 2 * TILE : 0]
    let height = 0
    for (let corner = 0; corner < 4; corner++) {
      const texel = first + (corner & 1) * across + (corner >> 1) * down
      if (plainFaces[texel] < 0 || Math.abs(heights[texel] - heights[first]) > SMOOTH_STEP) return false
      if (faceMaterials[plainFaces[texel]] !== faceMaterials[plainFaces[first]]) return false
      height += heights[texel] / 4
    }
    const [atX, atY, atZ] = [frame[0] + frame[3] * height, frame[1] + frame[4] * height, frame[2] + frame[5] * height]
    hit.squared = (looks[faceMaterials[plainFaces[first]]].isTextured ? ON_FACE : SMOOTH_STEP) ** 2
    hit.face = -1
    for (let corner = 0, last = -1; corner < 4; corner++) {
      const other = plainFaces[first + (corner & 1) * across + (corner >> 1) * down]
      if (other !== last) nearerOnFace(positions, indices, other, atX, atY, atZ, hit)
      last = other
    }
    if (hit.face < 0) return false
    this.takeSample()
    if (this.sample[ALPHA] < 1) return false
    this.add(1, true, this.setup.cage.sides[face])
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
    const [abX, abY] = [uvs[at + 2] - uvs[at], uvs[at + 3] - uvs[at + 1]]
    const [acX, acY] = [uvs[at + 4] - uvs[at], uvs[at + 5] - uvs[at + 1]]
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

  /** Leaves in `sum` what is seen from outside, looking straight at the texel. True if that is one opaque face. */
  private trace(face: number): boolean {
    const { frame, sum, hit, dense } = this
    const { sides, isCovered, isSeeThrough } = this.setup.cage
    const side = sides[face]
    const [dx, dy, dz] = [frame[3] * side, frame[4] * side, frame[5] * side]
    let height = REACH
    if (isCovered[face]) {
      const gap = this.reduced.raycast(
        frame[0] + dx * LIFT,
        frame[1] + dy * LIFT,
        frame[2] + dz * LIFT,
        dx,
        dy,
        dz,
        2 * REACH,
      )
      height = Math.min(REACH, gap / 2 + LIFT)
    }
    let cover = 0
    let alpha = 0
    for (let hits = 0; hits < MOST_HITS && cover < 0.99; hits++) {
      const [x, y, z] = [frame[0] + dx * height, frame[1] + dy * height, frame[2] + dz * height]
      // A short ray is quicker, and the cloth is usually about as high as it was at the last texel.
      let distance = dense.raycast(x, y, z, -dx, -dy, -dz, height - this.lastHeight + SMOOTH_STEP / 2)
      if (distance === Infinity) distance = dense.raycast(x, y, z, -dx, -dy, -dz, height + REACH)
      if (distance === Infinity) break
      height -= distance + PAST_HIT
      this.lastHeight = Math.max(height, SMOOTH_STEP - REACH)
      hit.squared = Infinity
      nearerOnFace(
        dense.mesh.positions,
        dense.mesh.indices,
        dense.rayFace,
        x - dx * distance,
        y - dy * distance,
        z - dz * distance,
        hit,
      )
      // A face that looks the other way, well off the reduced one, is the next layer of a fold.
      if (!this.takeSample() && side > 0 && this.isBehindFold(height)) continue
      const share = (1 - cover) * (isSeeThrough[face] ? 1 : this.sample[ALPHA])
      this.add(share, cover === 0, side)
      if (this.sample[ALPHA] === 1 && cover === 0) return true
      alpha = this.sample[ALPHA]
      cover += share
    }
    if (cover === 0) {
      dense.closest(frame[0], frame[1], frame[2], Infinity, hit)
      this.takeSample()
      if (this.uprightness() < WALL) for (let i = 0; i < 3; i++) this.sample[i] = frame[3 + i]
      this.add(1, true, side)
      alpha = this.sample[ALPHA]
    } else if (cover !== 1) for (let i = 0; i < SAMPLE_SIZE; i++) sum[i] /= cover
    sum[ALPHA] = isSeeThrough[face] ? alpha : 1
    return false
  }

  /** Whether more dense cloth lies under the hit, nearer to the reduced face than the hit is. */
  private isBehindFold(height: number): boolean {
    const { frame } = this
    const [x, y, z] = [frame[0] + frame[3] * height, frame[1] + frame[4] * height, frame[2] + frame[5] * height]
    return height > 0 && this.dense.blocks(x, y, z, -frame[3], -frame[4], -frame[5], 2 * height)
  }

  /** Samples the hit, with its normal turned to the reduced face's front. False if it had to be turned. */
  private takeSample(): boolean {
    const { sample, hit } = this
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

  private add(share: number, isFirst: boolean, side: number): void {
    const { sample, sum, found, hit } = this
    for (let i = 0; i < SAMPLE_SIZE; i++) sum[i] = (isFirst ? 0 : sum[i]) + sample[i] * share
    if (!isFirst) return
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
    const [nx, ny, nz, tx, ty, tz] = [frame[3], frame[4], frame[5], frame[6], frame[7], frame[8]]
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
