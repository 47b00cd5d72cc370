/**
 * Finds the openings that lines of sight are aimed through. Every line to covered skin passes an edge of the cloth,
 * which few random lines would.
 */
import { vec3 } from 'gl-matrix'
import type { Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { pointAt } from '../../core/geometry/mesh'
import { adjacencyOf, edgesOf } from '../../core/geometry/topology'
import { heaviestVertex, SurfacePoint } from '../../core/geometry/triangle'
import type { Random } from '../../core/random'

/** A hem farther than this from the skin, in metres, leaves a gap that lines find without being aimed at it. */
const WIDEST_GAP = 0.15
/** Hem vertices nearer than this share one opening. */
const SPACING = 0.008

/** Points in the gap between each hem and the skin, placed afresh in each pose. */
export class Openings {
  readonly points: Float32Array
  readonly count: number
  private readonly hem: number[]
  private readonly hit = new SurfacePoint()

  /** `bare` has points of skin with no cloth over them. They find the hems of thick cloth, which has no open edge. */
  constructor(
    private readonly cloth: Mesh,
    bare: Float32Array,
  ) {
    const hem = new Set(edgesOf(adjacencyOf(cloth), true))
    const tree = new Bvh(cloth)
    for (let i = 0; i < bare.length; i += 3) {
      if (!tree.closest(bare[i], bare[i + 1], bare[i + 2], WIDEST_GAP, this.hit)) continue
      hem.add(heaviestVertex(cloth.indices, this.hit))
    }
    const cellOf = (vertex: number): string =>
      pointAt(cloth.positions, vertex)
        .map((value) => Math.round(value / SPACING))
        .join()
    // Cloth that is closed all round still gets one opening, so that there is always one to aim at.
    if (hem.size === 0) hem.add(cloth.indices[0])
    this.hem = [...new Map([...hem].map((vertex) => [cellOf(vertex), vertex])).values()]
    this.count = this.hem.length
    this.points = new Float32Array(this.count * 3)
  }

  place(skin: Bvh, random: Random): void {
    const { hit } = this
    this.hem.forEach((vertex, opening) => {
      const point = pointAt(this.cloth.positions, vertex)
      if (skin.closest(...point, WIDEST_GAP, hit)) vec3.lerp(point, point, [hit.x, hit.y, hit.z], random.next())
      this.points.set(point, opening * 3)
    })
  }
}
