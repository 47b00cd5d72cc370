/** Moves cloth as the surface under it moves. Like weights, offsets come from sure matches and are filled in elsewhere. */
import type { Body, Mesh, Part } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { mergeMeshes, pointAt } from '../../core/geometry/mesh'
import { interpolate, SurfacePoint } from '../../core/geometry/triangle'
import { type ClothGraph, clothGraph } from '../skin/cloth-graph'
import { inpaint } from '../skin/inpaint'
import { type Matches, matchToSkin } from '../skin/skin-match'
import { WeightField } from '../skin/weight-field'

/** A target counts when it moves skin under the cloth by this many metres, and by this share of the cloth's clearance. */
const LEAST_MOVE = 0.0005
const LEAST_MOVE_SHARE = 0.1
/** Offsets are smoothed over about this many metres on the skin, and over more the farther the cloth stands from it. */
const SMOOTHING_ON_SKIN = 0.006
const SMOOTHING_PER_DISTANCE = 0.5

export class SliderTransfer {
  private readonly matches: Matches
  private readonly graph: ClothGraph
  /** The body and the inner cloth as one mesh. */
  private readonly under: Mesh
  private readonly onSkin: SurfacePoint[]
  private readonly onUnder: SurfacePoint[]

  constructor(
    cloth: Mesh,
    private readonly body: Body,
    inner: Part[],
  ) {
    this.matches = matchToSkin(cloth, body)
    this.graph = clothGraph(cloth, this.matches)
    this.under = surfaceOf(body, inner)
    this.onSkin = nearestPoints(cloth, body.mesh)
    this.onUnder = inner.length > 0 ? nearestPoints(cloth, this.under) : this.onSkin
  }

  isMovedBy(name: string): boolean {
    const { targets = [], indices } = this.body.mesh
    const { isSure } = this.matches
    const hasSure = isSure.includes(1)
    const moves = (offsets: Float32Array, { face, u, v, distance }: SurfacePoint): boolean =>
      Math.hypot(...[0, 1, 2].map((axis) => interpolate(offsets, indices, face, u, v, axis))) >
      Math.max(LEAST_MOVE, LEAST_MOVE_SHARE * distance)
    return targets.some(
      (target) =>
        target.name === name &&
        this.onSkin.some((point, vertex) => (isSure[vertex] || !hasSure) && moves(target.positions, point)),
    )
  }

  /** The cloth's offsets, given the body and the inner cloth as a slider leaves them. */
  offsets(body: Body, inner: Part[]): Float32Array {
    const { under, graph, onUnder } = this
    const moves = surfaceOf(body, inner).positions.map((value, i) => value - under.positions[i])
    const field = new WeightField([0, 1, 2], onUnder.length)
    for (const [vertex, { face, u, v }] of onUnder.entries())
      for (let axis = 0; axis < 3; axis++)
        field.values[vertex * 3 + axis] = interpolate(moves, under.indices, face, u, v, axis)
    const holds = Float32Array.from(
      onUnder,
      ({ distance }, vertex) =>
        this.matches.isSure[vertex] * (graph.meanEdge / (SMOOTHING_ON_SKIN + distance * SMOOTHING_PER_DISTANCE)) ** 2,
    )
    inpaint(field, graph, holds)
    return field.values
  }
}

const surfaceOf = (body: Body, inner: Part[]): Mesh => mergeMeshes([body.mesh, ...inner.map(({ mesh }) => mesh)])

function nearestPoints({ positions }: Mesh, surface: Mesh): SurfacePoint[] {
  const bvh = new Bvh(surface)
  return Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const point = new SurfacePoint()
    bvh.closest(...pointAt(positions, vertex), Infinity, point)
    return point
  })
}
