/** Finds where posed cloth is too near the skin that it is worn on, as half-spaces that its vertices must stay in. */
import { distanceBetween } from '../../core/geometry/topology'
import type { Poke } from '../../measure/penetration/poke-finder'
import { FLOOR, type HalfSpaces, LIMB, OWN_SKIN, POKE } from './half-spaces'
import type { PosedCloth } from './posed-cloth'
import type { PosedSkin } from './posed-skin'
import type { WornCloth } from './worn-cloth'

/** Cloth keeps this many metres from the skin, and this share of its clearance at rest more, up to the most. */
const MARGIN = { least: 0.0025, share: 0.15, most: 0.01 }
/** The middle of a face keeps this share of its corners' margin. */
const FACE_MARGIN = 0.7
/** Cloth that has this share of its margin is left alone, so that a push to the whole margin settles the matter. */
const TOLERANCE = 0.4
/** Skin counts where its normal is within this cosine of the side that the cloth is worn on. */
const SIDE_COSINE = 0.3
/** A limb whose side is turned farther than this cosine from the cloth's outward direction presses on it from outside. */
const PRESSING_COSINE = { legs: -0.2, other: 0.4 }
/** Cloth is moved this many metres past skin that showed through it, and kept this many above the floor. */
const POKE_MARGIN = 0.004
const FLOOR_MARGIN = 0.003
/** The sharpest curve of the skin, in metres, which bounds how far it can rise into a face whose corners are clear. */
const SHARPEST_RADIUS = 0.04
/** A face's centre, then its edges' midpoints, then points near its corners. Longer faces get more of them. */
const SAMPLES = Float64Array.of(1 / 3, 1 / 3, 0.5, 0, 0, 0.5, 0.5, 0.5, 1 / 6, 1 / 6, 2 / 3, 1 / 6, 1 / 6, 2 / 3)
const FOUR_SAMPLES_FROM = 0.035
const SEVEN_SAMPLES_FROM = 0.06

/** A way to move cloth that skin shows through: shares of the skin's normal, its own outward direction and its own way up. */
export interface Push {
  alongSkin: number
  outward: number
  upward: number
  /** In metres. */
  most: number
}

const dot = (a: Float64Array, vectors: Float32Array, index: number): number =>
  a[0] * vectors[index * 3] + a[1] * vectors[index * 3 + 1] + a[2] * vectors[index * 3 + 2]

export class Contacts {
  private readonly ask = new Float64Array(4)
  private readonly margins: Float32Array
  /** For each vertex: the skin's vertex that it is least clear of, or -1, and that clearance. */
  private readonly nearest: Int32Array
  private readonly heights: Float32Array
  private readonly nearestSides: Float32Array
  private readonly side = new Float64Array(3)
  private readonly found = new Int32Array(256)
  private readonly nearestSources: Uint8Array
  private source = LIMB
  private watch = 0.5

  constructor(
    private readonly cloth: WornCloth,
    private readonly skin: PosedSkin,
    private readonly posed: PosedCloth,
    private readonly halfSpaces: HalfSpaces,
  ) {
    const count = cloth.clearances.length
    this.nearest = new Int32Array(count)
    this.nearestSides = new Float32Array(count * 3)
    this.nearestSources = new Uint8Array(count)
    this.heights = new Float32Array(count)
    this.margins = cloth.clearances.map((clearance) =>
      Math.min(MARGIN.most, MARGIN.least + MARGIN.share * clearance, Math.max(0.002, clearance)),
    )
  }

  /** Vertices that have less than `watch` metres to spare get half-spaces too. `floor` is a height, if it counts. */
  find(watch: number, floor?: number): void {
    const { positions } = this.posed
    this.watch = watch
    this.halfSpaces.clear()
    if (floor !== undefined) this.keepAbove(floor)
    for (let vertex = 0; vertex < this.margins.length; vertex++) this.testVertex(positions, vertex)
    const { indices } = this.cloth.mesh
    for (let corner = 0; corner < indices.length; corner += 3)
      this.testFace(positions, indices[corner], indices[corner + 1], indices[corner + 2])
  }

  private testVertex(positions: Float32Array, vertex: number): void {
    const { skin, found, heights, side } = this
    const { anchors, starts, segments, sides } = this.cloth
    const margin = this.margins[vertex]
    for (let axis = 0; axis < 3; axis++) skin.point[axis] = positions[vertex * 3 + axis]
    heights[vertex] = Infinity
    let count = 0
    for (let link = starts[vertex] - 1; link < starts[vertex + 1]; link++) {
      const isAnchor = link < starts[vertex]
      const start = isAnchor ? anchors[vertex] : skin.startIn(segments[link])
      if (start < 0) continue
      const under = skin.walk(start)
      let isNew = true
      for (let i = 0; i < count; i++) if (found[i] === under) isNew = false
      if (!isNew) continue
      found[count++] = under
      if (isAnchor) for (let axis = 0; axis < 3; axis++) side[axis] = this.posed.outward[vertex * 3 + axis]
      else skin.turn(segments[link], sides, link, side)
      if (
        !isAnchor &&
        dot(side, this.posed.outward, vertex) <
          (this.cloth.isOnLegs[vertex] ? PRESSING_COSINE.legs : PRESSING_COSINE.other)
      )
        continue
      if (dot(side, skin.normals, under) < SIDE_COSINE) continue
      const height = skin.heightOver(under)
      this.source = isAnchor ? OWN_SKIN : LIMB
      if (height < margin + this.watch && !this.add(vertex, vertex, vertex, under, height, margin)) continue
      if (height >= heights[vertex]) continue
      heights[vertex] = height
      this.nearest[vertex] = under
      this.nearestSources[vertex] = this.source
      for (let axis = 0; axis < 3; axis++) this.nearestSides[vertex * 3 + axis] = side[axis]
    }
  }

  private testFace(positions: Float32Array, a: number, b: number, c: number): void {
    const { skin, heights, margins } = this
    const lowest = heights[a] < heights[b] ? (heights[a] < heights[c] ? a : c) : heights[b] < heights[c] ? b : c
    if (heights[lowest] === Infinity) return
    const margin = (FACE_MARGIN * (margins[a] + margins[b] + margins[c])) / 3
    const size = Math.max(
      distanceBetween(positions, a, b),
      distanceBetween(positions, b, c),
      distanceBetween(positions, c, a),
    )
    const rise = Math.min(size / 2, (size * size) / (6 * SHARPEST_RADIUS))
    if (heights[lowest] - rise > margin * TOLERANCE) return
    const count = size < FOUR_SAMPLES_FROM ? 1 : size < SEVEN_SAMPLES_FROM ? 4 : 7
    let under = this.nearest[lowest]
    this.source = this.nearestSources[lowest]
    for (let axis = 0; axis < 3; axis++) this.side[axis] = this.nearestSides[lowest * 3 + axis]
    for (let sample = 0; sample < count; sample++) {
      const u = SAMPLES[sample * 2]
      const v = SAMPLES[sample * 2 + 1]
      for (let axis = 0; axis < 3; axis++)
        skin.point[axis] =
          positions[a * 3 + axis] * (1 - u - v) + positions[b * 3 + axis] * u + positions[c * 3 + axis] * v
      under = skin.walk(under)
      const height = skin.heightOver(under)
      if (sample === 0 && Math.min(height, heights[lowest]) - rise / 2 > margin) return
      if (height < margin + this.watch / 2 && dot(this.side, skin.normals, under) >= SIDE_COSINE)
        this.add(a, b, c, under, height, margin)
    }
  }

  /** Asks the same move of each corner. False for a limb whose skin nobody can see there. */
  private add(a: number, b: number, c: number, under: number, clearance: number, margin: number): boolean {
    const { ask, skin, side, source } = this
    const { normals } = skin
    const isBuried = clearance < margin && skin.isBuried(under)
    if (isBuried && source !== OWN_SKIN) return false
    // A push that leans towards the cloth's own side does not slide it off a knee or squeeze it out of a fold.
    for (let axis = 0; axis < 3; axis++) ask[axis] = normals[under * 3 + axis] + side[axis]
    const scale = 1 / Math.sqrt(ask[0] * ask[0] + ask[1] * ask[1] + ask[2] * ask[2])
    for (let axis = 0; axis < 3; axis++) ask[axis] *= scale
    ask[3] = isBuried ? 0 : (margin - clearance) / dot(ask, normals, under)
    for (let corner = a === b ? 2 : 0; corner < 3; corner++)
      this.halfSpaces.add(
        source,
        corner === 0 ? a : corner === 1 ? b : c,
        ask,
        !isBuried && clearance < margin * TOLERANCE,
      )
    return true
  }

  /** Adds what the gate's measure has found. Only the cloth at these then counts as faulty. */
  addPokes(pokes: Poke[], { alongSkin, outward, upward, most }: Push): void {
    const { ask, halfSpaces } = this
    const { indices } = this.cloth.mesh
    halfSpaces.isFaulty.fill(0)
    for (const { normal, under, depth, clothFace } of pokes) {
      for (const vertex of indices.subarray(clothFace * 3, clothFace * 3 + 3)) {
        for (let axis = 0; axis < 3; axis++) {
          const own = this.posed.outward[vertex * 3 + axis]
          const up = this.posed.turns[vertex * 9 + 6 + axis]
          ask[axis] = alongSkin * (under ? normal[axis] : own) + outward * own + upward * up
        }
        ask[3] = Math.min(most, depth + POKE_MARGIN)
        halfSpaces.add(POKE, vertex, ask, true)
      }
    }
  }

  private keepAbove(floor: number): void {
    const { ask } = this
    const { positions } = this.posed
    ask.fill(0)
    ask[2] = 1
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      ask[3] = floor + FLOOR_MARGIN - positions[vertex * 3 + 2]
      if (ask[3] > -this.watch) this.halfSpaces.add(FLOOR, vertex, ask, false)
    }
  }
}
