/** Finds where posed cloth is too near the skin that it is worn on, as half-spaces that its vertices must stay in. */
import { distanceBetween } from '../../core/geometry/topology'
import type { Poke } from '../../measure/penetration/poke-finder'
import type { HalfSpaces } from './half-spaces'
import type { PosedCloth } from './posed-cloth'
import type { PosedSkin } from './posed-skin'
import type { WornCloth } from './worn-cloth'

/** Cloth keeps this many metres from the skin, and this share of its clearance at rest more, up to the most. */
const MARGIN = { least: 0.0025, share: 0.15, most: 0.01 }
/** The middle of a face keeps this share of its corners' margin. */
const FACE_MARGIN = 0.7
/** Cloth that has this share of its margin is left alone, so that a push to the whole margin settles the matter. */
const TOLERANCE = 0.4
const SIDE_COSINE = 0.3
const LEAN = 1
const THROUGH = 1
const POKE_MARGIN = 0.004
const FLOOR_MARGIN = 0.003
/** The sharpest curve of the skin, in metres, which bounds how far it can rise into a face whose corners are clear. */
const SHARPEST_RADIUS = 0.04
/** A face's centre, then its edges' midpoints, then points near its corners. Longer faces get more of them. */
const SAMPLES = Float64Array.of(1 / 3, 1 / 3, 0.5, 0, 0, 0.5, 0.5, 0.5, 1 / 6, 1 / 6, 2 / 3, 1 / 6, 1 / 6, 2 / 3)
const FOUR_SAMPLES_FROM = 0.035
const SEVEN_SAMPLES_FROM = 0.06

export class Contacts {
  private readonly ask = new Float64Array(4)
  private readonly margins: Float32Array
  /** For each vertex: the skin's vertex that it is least clear of, or -1, and that clearance. */
  private readonly nearest: Int32Array
  private readonly heights: Float32Array
  private readonly nearestSides: Float32Array
  private readonly side = new Float64Array(3)
  private readonly found = new Int32Array(256)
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
    // The floor comes first, so that the skin has the last word.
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
      const height = skin.heightOver(under)
      if (!this.isOnSide(under)) {
        if (
          THROUGH &&
          !isAnchor &&
          anchors[vertex] < 0 &&
          height < 0 &&
          skin.segmentOf[under] === segments[link] &&
          !skin.isBuried(under)
        ) {
          this.ask.set(side)
          this.ask[3] = 1
          this.halfSpaces.add(vertex, this.ask, true)
        }
        continue
      }
      if (height < margin + this.watch && !this.add(vertex, vertex, vertex, under, height, margin)) continue
      if (height >= heights[vertex]) continue
      heights[vertex] = height
      this.nearest[vertex] = under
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
      if (height < margin + this.watch / 2 && this.isOnSide(under)) this.add(a, b, c, under, height, margin)
    }
  }

  private isOnSide(under: number): boolean {
    const { side } = this
    const { normals } = this.skin
    return (
      side[0] * normals[under * 3] + side[1] * normals[under * 3 + 1] + side[2] * normals[under * 3 + 2] > SIDE_COSINE
    )
  }

  /** Asks the same move of each corner. False for skin that nobody can see. */
  private add(a: number, b: number, c: number, under: number, clearance: number, margin: number): boolean {
    const { ask, skin, side } = this
    const { normals } = skin
    if (clearance < margin && skin.isBuried(under)) return false
    const isFault = clearance < margin * TOLERANCE
    for (let axis = 0; axis < 3; axis++) ask[axis] = normals[under * 3 + axis] + LEAN * side[axis]
    const scale = 1 / Math.sqrt(ask[0] * ask[0] + ask[1] * ask[1] + ask[2] * ask[2])
    for (let axis = 0; axis < 3; axis++) ask[axis] *= scale
    ask[3] =
      (margin - clearance) /
      Math.max(0.5, ask[0] * normals[under * 3] + ask[1] * normals[under * 3 + 1] + ask[2] * normals[under * 3 + 2])
    for (let corner = a === b ? 2 : 0; corner < 3; corner++) {
      const vertex = corner === 0 ? a : corner === 1 ? b : c
      this.halfSpaces.add(vertex, ask, isFault)
    }
    return true
  }

  /** Adds what the gate's measure has found, which overrules the rest. Only these then count as faults. */
  addPokes(pokes: Poke[]): void {
    const { ask, halfSpaces } = this
    const { indices } = this.cloth.mesh
    halfSpaces.isFaulty.fill(0)
    for (const { normal, under, depth, clothFace } of pokes) {
      if (!under) continue
      ask.set(normal)
      ask[3] = depth + POKE_MARGIN
      for (let corner = clothFace * 3; corner < clothFace * 3 + 3; corner++) halfSpaces.add(indices[corner], ask, true)
    }
  }

  private keepAbove(floor: number): void {
    const { ask } = this
    const { positions } = this.posed
    ask.fill(0)
    ask[2] = 1
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      ask[3] = floor + FLOOR_MARGIN - positions[vertex * 3 + 2]
      if (ask[3] > -this.watch) this.halfSpaces.add(vertex, ask, false)
    }
  }
}
