/**
 * Skins cloth to a body that does not fit it yet. The nearest skin is a poor guide there, since a hanging sleeve may lie
 * inside the ribs, so cloth first goes to the limb that it is wrapped round.
 */
import { vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { gather } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { pointAt } from '../../core/geometry/mesh'
import { adjacencyOf, edgesOf, piecesOf } from '../../core/geometry/topology'
import { SurfacePoint } from '../../core/geometry/triangle'
import { type ClothGraph, clothGraph } from '../skin/cloth-graph'
import { inpaint } from '../skin/inpaint'
import { WeightField } from '../skin/weight-field'
import { isArm, nearestOnAxis, sheetsBetween, TRUNK, wraps } from './limb-axes'
import { tackSeams } from './tack-seams'
import { limbSurfaces, type WornBody } from './worn-body'

/** More cloth between a vertex and one limb's line than another's counts as this much distance. */
const SHEET_DISTANCE = 0.06
const MOST_SHEETS = 6
const SHEET_MARGIN = 0.001
/** Cloth that is not this much nearer to its limb than to a rival takes its weights from the cloth round it. */
const SURE_MARGIN = 0.035
/** A sleeve that is sewn to the rest has cloth round this stretch of the upper arm. */
const SLEEVE_BAND = [0.2, 0.6]
/** Weights are smoothed over this many metres, and over more the farther the cloth is from the skin. */
const SMOOTHING = 0.025
const SMOOTHING_PER_DISTANCE = 0.4

export function wornWeights(cloth: Mesh, worn: WornBody): { field: WeightField; graph: ClothGraph; isWorn: boolean[] } {
  const count = cloth.positions.length / 3
  const surfaces = limbSurfaces(worn.mesh, worn.limbs, worn.axes.length)
  const { limbs: nearest, isSure } = chooseLimbs(cloth, worn, surfaces)
  const isWorn = wornLimbs(cloth, worn, nearest)
  const limbs = nearest.map((limb) => (isWorn[limb] ? limb : TRUNK))
  const weights = WeightField.overRig(worn.matrices.length / 16, count)
  const away = new Float32Array(count * 3)
  const distances = new Float32Array(count)
  const hit = new SurfacePoint()
  limbs.forEach((limb, vertex) => {
    const point = pointAt(cloth.positions, vertex)
    surfaces[limb].closest(...point, Infinity, hit)
    weights.addFrom(vertex, worn.mesh.skin, surfaces[limb].mesh.indices, hit)
    distances[vertex] = hit.distance
    const outward = vec3.subtract([0, 0, 0], point, nearestOnAxis(worn.axes[limb], point))
    away.set(vec3.normalize(outward, outward), vertex * 3)
  })
  // A cuff that touches a waist tie is not sewn to it: only the upper arm's cloth joins the rest.
  const isFarOnArm = (vertex: number): boolean =>
    isArm(limbs[vertex]) && shareOfUpperBone(cloth, vertex, worn.axes[limbs[vertex]]) > SLEEVE_BAND[1]
  const tacked = tackSeams(
    cloth,
    worn.size,
    (first, second) => limbs[first] === limbs[second] || !(isFarOnArm(first) || isFarOnArm(second)),
  )
  // Unsure cloth is tied to nothing, so that a sleeve does not take along the side that it lies on.
  const graph = clothGraph(tacked, { weights, distances, away, isSure, isFacing: isSure })
  const field = weights.compacted()
  const radius = (distance: number): number => SMOOTHING * worn.size + SMOOTHING_PER_DISTANCE * distance
  inpaint(
    field,
    graph,
    distances.map((distance, vertex) => isSure[vertex] * 1.5 * (graph.meanEdge / radius(distance)) ** 2),
  )
  return { field, graph, isWorn }
}

function chooseLimbs(cloth: Mesh, worn: WornBody, surfaces: Bvh[]): { limbs: Uint8Array; isSure: Uint8Array } {
  const bvh = new Bvh(cloth)
  const hit = new SurfacePoint()
  const sheet = SHEET_DISTANCE * worn.size
  const limbs = new Uint8Array(cloth.positions.length / 3)
  const withoutArms = limbs.slice()
  const isSure = limbs.slice()
  for (let vertex = 0; vertex < limbs.length; vertex++) {
    const point = pointAt(cloth.positions, vertex)
    const nearest = (wantsArm: boolean): { limb: number; distance: number } => {
      const best = { limb: 0, distance: Infinity }
      surfaces.forEach((surface, limb) => {
        if (isArm(limb) !== wantsArm || !surface.closest(...point, best.distance, hit)) return
        Object.assign(best, { limb, distance: hit.distance })
      })
      return best
    }
    const sheetsTo = (limb: number): number =>
      sheetsBetween(bvh, nearestOnAxis(worn.axes[limb], point), point, MOST_SHEETS, SHEET_MARGIN)
    const [arm, other] = [nearest(true), nearest(false)]
    const byDistance = other.distance - arm.distance
    const bySheets = byDistance < -sheet ? 0 : Math.sign(sheetsTo(other.limb) - sheetsTo(arm.limb))
    const forArm = byDistance + sheet * bySheets
    withoutArms[vertex] = other.limb
    limbs[vertex] = forArm > 0 ? arm.limb : other.limb
    isSure[vertex] = +(Math.abs(forArm) > SURE_MARGIN * worn.size)
  }
  return { limbs: withoutBrushedCloth(cloth, worn, limbs, withoutArms), isSure }
}

/** How far along a limb's upper bone a vertex lies, from 0 to 1. */
function shareOfUpperBone({ positions }: Mesh, vertex: number, [root, joint]: Vec3[]): number {
  return vec3.distance(nearestOnAxis([root, joint], pointAt(positions, vertex)), root) / vec3.distance(joint, root)
}

/** A limb does not wear cloth that hangs beside it without going round it, as a cape does. It does wear a cap sleeve. */
function wornLimbs(cloth: Mesh, { axes }: WornBody, limbs: Uint8Array): boolean[] {
  return axes.map((axis, limb) => {
    if (limb === TRUNK) return true
    // A skirt goes round each leg with the cloth of both.
    const isOwn = (other: number): boolean => (isArm(limb) ? other === limb : !isArm(other))
    const past = (share: number): Uint32Array =>
      countUpTo(limbs.length).filter((vertex) => isOwn(limbs[vertex]) && shareOfUpperBone(cloth, vertex, axis) > share)
    return past(SLEEVE_BAND[1]).length === 0 || wraps(gather(cloth.positions, 3, past(SLEEVE_BAND[0])), axis)
  })
}

/** A patch in the middle of other cloth is no sleeve, only a hood near a shoulder or a skirt near a hand. */
function withoutBrushedCloth(cloth: Mesh, worn: WornBody, limbs: Uint8Array, withoutArms: Uint8Array): Uint8Array {
  const edges = edgesOf(adjacencyOf(cloth))
  const patches = piecesOf(
    edges.filter((vertex, end) => limbs[vertex] === limbs[edges[end ^ 1]]),
    limbs.length,
    2,
  )
  const isSleeve = new Uint8Array(patches.count).fill(1)
  edges.forEach((vertex, end) => {
    if (patches.ofVertex[edges[end ^ 1]] >= 0 && !isArm(limbs[edges[end ^ 1]])) isSleeve[patches.ofVertex[vertex]] = 0
  })
  limbs.forEach((limb, vertex) => {
    const share = shareOfUpperBone(cloth, vertex, worn.axes[limb])
    if (share > SLEEVE_BAND[0] && share < SLEEVE_BAND[1]) isSleeve[patches.ofVertex[vertex]] = 1
  })
  return limbs.map((limb, vertex) => (isSleeve[patches.ofVertex[vertex]] ? limb : withoutArms[vertex]))
}
