import type { PenetrationConfig } from '../../../shared/config/penetration'
import type { Body, Garment, Pose } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { ContactFinder } from './contact-finder'
import { POKE } from './contact-kinds'
import { PosedScene } from './posed-scene'
import { measuredParts } from './sweep'

export interface VertexContacts {
  depthsMm: Float32Array
  /** `CLEAR`, `BURIED`, `BRUSHED` or `POKE`. */
  kinds: Uint8Array
}

/**
 * How deep each vertex lies in a pose (the rest pose without one), for each of the garment's parts in order.
 * Poke in the middle of a face is given to its corners, so that painting the vertices shows it.
 */
export function vertexContacts(
  body: Body,
  garment: Garment,
  pose: Pose | undefined,
  limits: PenetrationConfig,
): VertexContacts[] {
  const measured = measuredParts(garment, limits)
  const scene = new PosedScene(body, measured)
  scene.setPose(pose)
  const finder = new ContactFinder(scene, limits.depth_mm)
  const { positions, indices } = scene.cloth
  const depthsMm = new Float32Array(positions.length / 3)
  const kinds = new Uint8Array(depthsMm.length)
  const mark = (vertex: number, kind: number, depth: number): void => {
    kinds[vertex] = kind
    depthsMm[vertex] = Math.max(depthsMm[vertex], depth * 1000)
  }
  const { vertices: sunk, pokes } = finder.find()
  for (const { vertex, kind, depth } of sunk) mark(vertex, kind, depth)
  for (const { clothFace, depth } of pokes) {
    for (const vertex of indices.subarray(clothFace * 3, clothFace * 3 + 3)) mark(vertex, POKE, depth)
  }
  return garment.parts.map((part) => {
    const vertices = scene.joined.vertices[measured.indexOf(part)]
    const count = part.mesh.positions.length / 3
    return vertices
      ? { depthsMm: gather(depthsMm, 1, vertices), kinds: gather(kinds, 1, vertices) }
      : { depthsMm: new Float32Array(count), kinds: new Uint8Array(count) }
  })
}
