/** What corrective shapes do to a garment besides covering poke. Each pair is without the shapes, then with them. */
import { Deformer } from '../src/engine/core/geometry/deformer'
import { linkEdges } from '../src/engine/core/geometry/edge-links'
import { countUpTo } from '../src/engine/core/geometry/join'
import { boundsOf, faceAreas, faceAreaVectors, pointAt, vertexNormals } from '../src/engine/core/geometry/mesh'
import { FrameMeter } from '../src/engine/measure/penetration/frame-meter'
import { PosedScene } from '../src/engine/measure/penetration/posed-scene'
import type { Body, Mesh, Part, Pose, Vec3 } from '../src/shared/model'

/** Skin is covered when its normal meets cloth within this many metres. */
const COVER_REACH = 0.25
/** A ray starts this many metres over the skin. */
const LIFT = 0.0005

const bothWays = (parts: Part[]): Part[][] => [parts.map((part) => ({ ...part, driver: undefined })), parts]

/** Each pose's poke, in cm². */
export function pokesIn(body: Body, parts: Part[], poses: Pose[]): number[][] {
  return bothWays(parts).map((worn) => {
    const scene = new PosedScene(body, worn)
    const meter = new FrameMeter(scene, 1)
    return poses.map((pose) => {
      scene.setPose(pose)
      return meter.measure().total.pokeArea * 1e4
    })
  })
}

/** Means over the poses: edges folded past 90°, cm² of skin that was covered at rest and is not, and mm under the floor. */
export function looksIn(body: Body, parts: Part[], poses: Pose[]): Record<'folds' | 'bared' | 'sunk', number>[] {
  const { indices } = body.mesh
  const areas = new Float64Array(body.mesh.positions.length / 3)
  for (const [face, area] of faceAreas(body.mesh).entries())
    for (const vertex of indices.subarray(face * 3, face * 3 + 3)) areas[vertex] += (area * 1e4) / 3
  return bothWays(parts).map((worn) => {
    const scene = new PosedScene(body, worn)
    const uncovered = new Set(uncoveredSkin(scene, [...areas.keys()]))
    const dressed = [...areas.keys()].filter((vertex) => !uncovered.has(vertex))
    const means = { folds: 0, bared: 0, sunk: 0 }
    for (const pose of poses) {
      scene.setPose(pose)
      const floor = Math.min(0, boundsOf(scene.solid.mesh.positions).min[2])
      means.folds += foldedEdges(scene.cloth) / poses.length
      means.sunk += (Math.max(0, floor - boundsOf(scene.cloth.positions).min[2]) * 1000) / poses.length
      for (const vertex of uncoveredSkin(scene, dressed)) means.bared += areas[vertex] / poses.length
    }
    return means
  })
}

function uncoveredSkin(scene: PosedScene, vertices: number[]): number[] {
  const { mesh } = scene.solid
  const normals = vertexNormals(mesh)
  return vertices.filter((vertex) => {
    const normal = pointAt(normals, vertex)
    const from = pointAt(mesh.positions, vertex).map((value, axis) => value + LIFT * normal[axis]) as Vec3
    return !scene.currentCloth().blocks(...from, ...normal, COVER_REACH) && !scene.solid.contains(...from)
  })
}

/** Popping: the largest change in any vertex's step from one frame to the next, in mm, as its mean over frames and its worst. */
export function joltsIn({ rig }: Body, parts: Part[], clips: Pose[][]): { mean: number; worst: number }[] {
  return bothWays(parts).map((worn) => {
    const jolts = clips.flatMap((poses) => {
      const frames = poses.map((pose) => {
        const deformer = new Deformer(rig, pose)
        return worn.map((part) => deformer.part(part))
      })
      return frames.slice(2).map((last, at) => {
        let most = 0
        for (const [part, c] of last.entries()) {
          const [a, b] = [frames[at][part], frames[at + 1][part]]
          const change = (i: number): number => (a[i] - 2 * b[i] + c[i]) ** 2
          for (let i = 0; i < c.length; i += 3) most = Math.max(most, change(i) + change(i + 1) + change(i + 2))
        }
        return Math.sqrt(most) * 1000
      })
    })
    return { mean: meanOf(jolts), worst: Math.max(...jolts) }
  })
}

export const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length

function foldedEdges(mesh: Mesh): number {
  const across = new Int32Array(mesh.indices.length)
  linkEdges(mesh.indices, mesh.positions.length / 3, countUpTo(across.length), across)
  const normals = faceAreaVectors(mesh)
  return across.filter((other, corner) => {
    const [a, b] = [corner - (corner % 3), other - (other % 3)]
    return (
      other > corner && normals[a] * normals[b] + normals[a + 1] * normals[b + 1] + normals[a + 2] * normals[b + 2] < 0
    )
  }).length
}
