import type { Rig, SkinnedMesh, Vec3 } from '../../../shared/model'
import { concat } from '../../core/geometry/cloth'
import { Deformer } from '../../core/geometry/deformer'
import { mergeMeshes, pointAt } from '../../core/geometry/mesh'
import { distanceBetween } from '../../core/geometry/topology'
import { weldPositions } from '../../core/geometry/weld'
import { WELD_METRES } from '../../io/gltf/bind-pose'
import type { SweepFrame } from '../../measure/penetration/pose-list'

/** A crack narrower than this, in metres, comes from rounding in the weights and is ignored. */
export const WIDEST_CRACK = 0.001

export interface OpenSeam {
  /** How many vertices part from their twin by more than a crack. */
  vertices: number
  gap: number
  frame: string
  at: Vec3
}

/** Where vertices that a file has at one position come apart in motion, in the frame where they part most. */
export function findOpenSeam(meshes: SkinnedMesh[], rig: Rig, frames: SweepFrame[]): OpenSeam | undefined {
  const twins = twinsOf(meshes)
  let worst: OpenSeam | undefined
  for (const { label, pose } of twins.length > 0 ? frames : []) {
    const deformer = new Deformer(rig, pose ?? rig.rest)
    const positions = concat(meshes.map((mesh) => deformer.mesh(mesh)))
    const seam: OpenSeam = { vertices: 0, gap: 0, frame: label, at: [0, 0, 0] }
    for (let i = 0; i < twins.length; i += 2) {
      const gap = distanceBetween(positions, twins[i], twins[i + 1])
      if (gap > WIDEST_CRACK) seam.vertices++
      if (gap > seam.gap) Object.assign(seam, { gap, at: pointAt(positions, twins[i]) })
    }
    if (seam.gap > (worst?.gap ?? WIDEST_CRACK)) worst = seam
  }
  return worst
}

/** Pairs of vertices in use that share a position. */
function twinsOf(meshes: SkinnedMesh[]): number[] {
  const { positions, indices } = mergeMeshes(meshes)
  const { remap } = weldPositions(positions, WELD_METRES)
  const firsts = new Int32Array(remap.length).fill(-1)
  const isDone = new Uint8Array(remap.length)
  const twins: number[] = []
  for (const vertex of indices) {
    if (isDone[vertex]) continue
    isDone[vertex] = 1
    if (firsts[remap[vertex]] < 0) firsts[remap[vertex]] = vertex
    else twins.push(firsts[remap[vertex]], vertex)
  }
  return twins
}
