/** Gape: skin that the garment should cover and does not, as at a neckline that falls open. */
import { vec3 } from 'gl-matrix'
import { facingOf } from '../../../shared/config/facing'
import type { GapeConfig } from '../../../shared/config/penetration'
import { InputError } from '../../../shared/errors'
import type { Part, Pose, Vec3, Wearer } from '../../../shared/model'
import { pointAt, vertexNormals } from '../../core/geometry/mesh'
import { isInRegion } from '../../core/geometry/region'
import { PosedScene } from './posed-scene'

/** Rays start this far under the skin, in metres, so that a bodyshell lying right on it covers it. */
const RAY_SETBACK = 0.0005

export interface Exposure {
  /** The band's vertices that nothing covers. */
  vertices: number[]
  /** The one of them nearest to their middle. */
  middle?: { at: Vec3; outward: Vec3 }
}

/** One entry of `expect.penetration.gape`. Its vertices are chosen once, at rest: anatomy is stable and height is not. */
export class GapeBand {
  private readonly vertices: number[]
  private readonly cover: PosedScene

  constructor(
    readonly name: string,
    readonly limits: GapeConfig,
    body: Wearer,
    parts: Part[],
  ) {
    const place = `expect.penetration.gape.${name}`
    const coverNames = limits.parts ?? [name]
    const missing = coverNames.find((wanted) => !parts.some((part) => part.name === wanted))
    if (missing !== undefined || coverNames.length === 0) {
      const fix = `Name the cover among ${parts.map((part) => part.name).join(', ')}.`
      throw new InputError({ place, message: `No part ${missing ?? 'is named that'} can cover this band.`, fix })
    }
    this.vertices = selectBand(body, limits)
    if (this.vertices.length === 0) {
      const fix = 'Bands are in metres, with Z up; widen this one or move it onto the body.'
      throw new InputError({ place, message: 'The band holds no vertex of the body, so it cannot be checked.', fix })
    }
    this.cover = new PosedScene(
      body,
      parts.filter((part) => coverNames.includes(part.name)),
    )
  }

  measure(pose?: Pose): Exposure {
    this.cover.setPose(pose)
    const { mesh } = this.cover.solid
    const normals = vertexNormals(mesh)
    const cloth = this.cover.currentCloth()
    const reach = Math.min(this.limits.ray_mm, this.limits.gap_mm) / 1000 + RAY_SETBACK
    const vertices = this.vertices.filter((vertex) => {
      const [dx, dy, dz] = pointAt(normals, vertex)
      const [x, y, z] = pointAt(mesh.positions, vertex)
      return cloth.raycast(x - dx * RAY_SETBACK, y - dy * RAY_SETBACK, z - dz * RAY_SETBACK, dx, dy, dz, reach) > reach
    })
    if (vertices.length === 0) return { vertices }
    const points = vertices.map((vertex) => pointAt(mesh.positions, vertex))
    const mean = vec3.create()
    for (const point of points) vec3.scaleAndAdd(mean, mean, point, 1 / points.length)
    const nearest = points.reduce((best, p, i) => (vec3.dist(p, mean) < vec3.dist(points[best], mean) ? i : best), 0)
    return { vertices, middle: { at: points[nearest], outward: pointAt(normals, vertices[nearest]) } }
  }
}

/** The body's vertices that a gape entry covers. */
function selectBand({ mesh }: Wearer, limits: GapeConfig): number[] {
  const facing = facingOf(limits)
  const normals = vertexNormals(mesh)
  return Array.from({ length: mesh.positions.length / 3 }, (_, vertex) => vertex).filter((vertex) => {
    if (!isInRegion(pointAt(mesh.positions, vertex), limits)) return false
    return !facing || vec3.dot(facing, pointAt(normals, vertex)) >= limits.facing_min
  })
}
