/** The reduced faces that are baked, with all that a ray from each of their texels needs. */
import { vec3 } from 'gl-matrix'
import type { Attributes, Cloth, Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { gather, wedgeVertices } from '../../core/geometry/cloth'
import { faceAreas, faceNormal } from '../../core/geometry/mesh'
import { cornerTangents } from '../../core/geometry/tangents'
import { piecesOf } from '../../core/geometry/topology'
import { interpolate } from '../../core/geometry/triangle'
import { buildGrid, type FaceGrid, GridTracer } from './face-grid'
import { REACH } from './reach'

/** A ray starts this far from its face, so that it does not hit that face. */
export const LIFT = 0.0001
/** A panel is inside out if its back sees this many times as much of the world as its front. */
const INSIDE_OUT = 1.3
const SIDE_PROBES = 1500
const LAYER_PROBES = [
  [0.33, 0.33],
  [0.05, 0.05],
  [0.9, 0.05],
  [0.05, 0.9],
  [0.48, 0.04],
  [0.04, 0.48],
  [0.48, 0.48],
]

export interface Cage {
  /** The whole reduced mesh, with the faces that are not baked. */
  reduced: Mesh
  grid: FaceGrid
  /** For each corner: three numbers, three, four and two. */
  positions: Float32Array
  normals: Float32Array
  tangents: Float32Array
  uvs: Float32Array
  /** For each face: 1 where its front is the garment's outside, and -1 where its back is. */
  sides: Int8Array
  panels: Int32Array
  /** 1 for a face that has other reduced cloth within reach above it, which must not be baked onto it. */
  isCovered: Uint8Array
  /** 1 for a face under a stitch or another small piece, which sparse rays could miss. */
  hasTrim: Uint8Array
  isSeeThrough: Uint8Array
}

export interface CageSource {
  /** The faces to bake, with their normals and the atlas's UVs. */
  baked: Cloth
  reduced: Mesh
  isSeeThrough: Uint8Array
}

export async function cageOf({ baked, reduced, isSeeThrough }: CageSource): Promise<Omit<Cage, 'hasTrim'>> {
  const { wedges } = baked
  const normals = (baked.attributes as Attributes).NORMAL.values
  const points = gather(baked.positions, 3, wedgeVertices(baked))
  const { ofVertex } = piecesOf(wedges, baked.uvs.length / 2)
  const panels = Int32Array.from(isSeeThrough, (_, face) => ofVertex[wedges[face * 3]])
  const sides = outerSides(baked, panels, new Bvh(reduced))
  const grid = buildGrid(reduced)
  const tracer = new GridTracer(reduced, grid)
  const ray = new Float64Array(6)
  const isCovered = isSeeThrough.map(
    (_, face) =>
      +LAYER_PROBES.some((at) => {
        for (let axis = 0; axis < 3; axis++) {
          ray[3 + axis] = interpolate(normals, wedges, face, at[0], at[1], axis) * sides[face]
          ray[axis] = interpolate(points, wedges, face, at[0], at[1], axis) + ray[3 + axis] * LIFT
        }
        return tracer.cast(ray, 2 * REACH)
      }),
  )
  return {
    ...{ reduced, grid, sides, panels, isCovered, isSeeThrough },
    positions: gather(points, 3, wedges),
    normals: gather(normals, 3, wedges),
    tangents: await cornerTangents(wedges, points, normals, baked.uvs),
    uvs: gather(baked.uvs, 2, wedges),
  }
}

function outerSides(mesh: Mesh, panels: Int32Array, bvh: Bvh): Int8Array {
  const areas = faceAreas(mesh)
  const [fronts, backs] = [new Float64Array(panels.length), new Float64Array(panels.length)]
  for (let face = 0; face < panels.length; face += Math.ceil(panels.length / SIDE_PROBES)) {
    const [x, y, z] = [0, 1, 2].map((axis) => interpolate(mesh.positions, mesh.indices, face, 1 / 3, 1 / 3, axis))
    for (const side of [1, -1]) {
      const [dx, dy, dz] = vec3.scale([0, 0, 0], faceNormal(mesh, face), side) as number[]
      if (bvh.blocks(x + dx * LIFT, y + dy * LIFT, z + dz * LIFT, dx, dy, dz, Infinity)) continue
      ;(side > 0 ? fronts : backs)[panels[face]] += areas[face]
    }
  }
  return Int8Array.from(panels, (panel) => (backs[panel] > fronts[panel] * INSIDE_OUT ? -1 : 1))
}
