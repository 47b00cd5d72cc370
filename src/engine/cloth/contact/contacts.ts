/** Finds where posed cloth is too near the skin that it is worn on, and which way it must move. */
import { INFLUENCES } from '../../../shared/model'
import { distanceBetween } from '../../core/geometry/topology'
import { Ask, FLOOR, LIMB, OWN_SKIN } from './ask'
import type { PosedCloth } from './posed-cloth'
import type { PosedSkin } from './posed-skin'
import type { WornCloth } from './worn-cloth'

/** The middle of a face keeps this share of its corners' margin. */
const FACE_MARGIN = 0.7
/**
 * Cloth that clears its margin by under `least` metres still gets a constraint. That distance grows by as much as the
 * shapes move the cloth, up to `most`.
 */
const WATCH = { least: 0.005, most: 0.025 }
/** Skin counts where its normal is within this cosine of the side that the cloth is worn on. */
const SIDE_COSINE = 0.3
/**
 * A limb whose side is turned farther than this cosine from the cloth's outward direction presses on it from outside.
 * That is ignored above the legs, where an armpit would crumple the cloth. A calf must press cloth against its thigh.
 */
const PRESSING_COSINE = 0.4
/**
 * For cloth that has sunk past the middle of a limb, the search for skin on its own side takes up to `tries` steps of
 * `step` metres.
 */
const RETURN = { step: 0.03, tries: 3 }
/**
 * A push is tilted this much towards the side that the cloth is worn on, so that the cloth does not slide off a knee or
 * out of a fold.
 */
export const LEAN = 0.6
/** Cloth is kept this many metres above the floor. */
const FLOOR_MARGIN = 0.003
/** The weights of contacts with the floor and with hidden skin. A contact with visible skin has a weight of 1. */
const WEIGHT = { floor: 0.1, buried: 0.2 }
/** The sharpest curve of the skin, in metres, which bounds how far it can rise into a face whose corners are clear. */
const SHARPEST_RADIUS = 0.04
/** A face's centre, then its edges' midpoints, then points near its corners. Longer faces get more of them. */
const SAMPLES = Float64Array.of(1 / 3, 1 / 3, 0.5, 0, 0, 0.5, 0.5, 0.5, 1 / 6, 1 / 6, 2 / 3, 1 / 6, 1 / 6, 2 / 3)
const FOUR_SAMPLES_FROM = 0.035
const SEVEN_SAMPLES_FROM = 0.06

const dot = (a: Float64Array, vectors: Float32Array, index: number): number =>
  a[0] * vectors[index * 3] + a[1] * vectors[index * 3 + 1] + a[2] * vectors[index * 3 + 2]

export class Contacts {
  private readonly ask = new Ask()
  /** For each vertex: the skin's vertex that it is least clear of, or -1, and that clearance. */
  private readonly nearest: Int32Array
  private readonly heights: Float32Array
  private readonly nearestSides: Float32Array
  private readonly side = new Float64Array(3)
  private readonly found = new Int32Array(256)
  private readonly nearestSources: Uint8Array
  private source = LIMB
  private readonly watches: Float32Array

  constructor(
    private readonly cloth: WornCloth,
    private readonly skin: PosedSkin,
    private readonly posed: PosedCloth,
    /** The metres that each vertex should keep from the skin. */
    private readonly margins: Float32Array,
    private readonly tell: (ask: Ask) => void,
  ) {
    const count = cloth.clearances.length
    this.nearest = new Int32Array(count)
    this.nearestSides = new Float32Array(count * 3)
    this.nearestSources = new Uint8Array(count)
    this.watches = new Float32Array(count)
    this.heights = new Float32Array(count)
  }

  /**
   * Passes each contact in the present pose to `tell`. `floor` is the floor's height, if the cloth must stay above it.
   */
  find(floor?: number): void {
    const { positions } = this.posed
    if (floor !== undefined) this.keepAbove(floor)
    for (let vertex = 0; vertex < this.margins.length; vertex++) this.testVertex(positions, vertex)
    const { indices } = this.cloth.mesh
    for (let corner = 0; corner < indices.length; corner += 3)
      this.testFace(positions, indices[corner], indices[corner + 1], indices[corner + 2])
  }

  private testVertex(positions: Float32Array, vertex: number): void {
    const { skin, found, heights, side } = this
    const { anchors, starts, segments, sides, sideVertices } = this.cloth
    const margin = this.margins[vertex]
    for (let axis = 0; axis < 3; axis++) skin.point[axis] = positions[vertex * 3 + axis]
    const { skinned } = this.posed
    let moved = 0
    for (let i = vertex * 3; i < vertex * 3 + 3; i++) moved += (positions[i] - skinned[i]) ** 2
    const watch = Math.min(WATCH.most, WATCH.least + Math.sqrt(moved))
    this.watches[vertex] = watch
    heights[vertex] = Infinity
    let count = 0
    for (let link = starts[vertex] - 1; link < starts[vertex + 1]; link++) {
      const isAnchor = link < starts[vertex]
      const start = isAnchor ? anchors[vertex] : skin.startIn(segments[link])
      if (start < 0) continue
      let under = skin.walk(start)
      let isNew = true
      for (let i = 0; i < count; i++) if (found[i] === under) isNew = false
      if (!isNew) continue
      found[count++] = under
      if (isAnchor) for (let axis = 0; axis < 3; axis++) side[axis] = this.posed.outward[vertex * 3 + axis]
      else skin.turn(sideVertices[link], sides, link, side)
      const isPressing = !isAnchor && dot(side, this.posed.outward, vertex) < PRESSING_COSINE
      if (isPressing && !this.cloth.isOnLegs[vertex]) continue
      let height = skin.heightOver(under)
      if (dot(side, skin.normals, under) < SIDE_COSINE) {
        under = height < 0 ? this.ownSide(under) : -1
        if (under < 0) continue
        height = skin.heightOver(under)
      }
      this.source = isAnchor ? OWN_SKIN : LIMB
      if (height < margin + watch && !this.add(vertex, vertex, vertex, 0, 0, under, height, margin)) continue
      if (height >= heights[vertex]) continue
      heights[vertex] = height
      this.nearest[vertex] = under
      this.nearestSources[vertex] = this.source
      for (let axis = 0; axis < 3; axis++) this.nearestSides[vertex * 3 + axis] = side[axis]
    }
  }

  /** For a point inside a limb, the skin on the side where the cloth is worn, or -1. */
  private ownSide(from: number): number {
    const { skin, side } = this
    let under = from
    let steps = 0
    let isFound = false
    while (steps < RETURN.tries && !isFound) {
      for (let axis = 0; axis < 3; axis++) skin.point[axis] += RETURN.step * side[axis]
      steps++
      under = skin.walk(under)
      isFound = dot(side, skin.normals, under) >= SIDE_COSINE
    }
    for (let axis = 0; axis < 3; axis++) skin.point[axis] -= steps * RETURN.step * side[axis]
    return isFound ? under : -1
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
    if (heights[lowest] - rise > margin) return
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
      if (height < margin + this.watches[lowest] && dot(this.side, skin.normals, under) >= SIDE_COSINE)
        this.add(a, b, c, u, v, under, height, margin)
    }
  }

  /**
   * Reports a contact. Returns false, and reports nothing, where cloth above the legs touches hidden skin of another
   * limb.
   */
  private add(
    a: number,
    b: number,
    c: number,
    u: number,
    v: number,
    under: number,
    clearance: number,
    margin: number,
  ): boolean {
    const { ask, skin, side, source } = this
    const { normals } = skin
    const { direction } = ask
    const isBuried = clearance < margin && skin.isBuried(under)
    if (isBuried && source !== OWN_SKIN && !this.cloth.isOnLegs[a]) return false
    for (let axis = 0; axis < 3; axis++) direction[axis] = normals[under * 3 + axis] + LEAN * side[axis]
    const scale = 1 / Math.sqrt(direction[0] ** 2 + direction[1] ** 2 + direction[2] ** 2)
    for (let axis = 0; axis < 3; axis++) direction[axis] *= scale
    ask.at(a, b, c, u, v)
    ask.lack = ((isBuried ? 0 : margin) - clearance) / dot(direction, normals, under)
    if (isBuried && !this.cloth.isOnLegs[a]) ask.lack = 0
    ask.weight = isBuried ? WEIGHT.buried : 1
    ask.kind = source
    ask.bone = this.cloth.skin.mesh.skin.joints[under * INFLUENCES]
    this.tell(ask)
    return true
  }

  private keepAbove(floor: number): void {
    const { ask } = this
    const { positions } = this.posed
    ask.direction.set([0, 0, 1])
    ask.weight = WEIGHT.floor
    ask.kind = FLOOR
    ask.bone = -1
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      ask.lack = floor + FLOOR_MARGIN - positions[vertex * 3 + 2]
      if (ask.lack < -WATCH.most) continue
      ask.at(vertex, vertex, vertex, 0, 0)
      this.tell(ask)
    }
  }
}
