import type { PenetrationConfig } from '../../shared/config/penetration'
import type { Body, Garment, Pose } from '../../shared/model'
import { gather } from '../geometry/cloth'
import { FACE_SAMPLES } from '../geometry/face-samples'
import { interpolate } from '../geometry/triangle'
import { CLEAR, ContactClassifier, POKE } from './contact-kinds'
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
  const classifier = new ContactClassifier(scene, limits.depth_mm)
  const { positions, indices } = scene.cloth
  const depthsMm = new Float32Array(positions.length / 3)
  const kinds = new Uint8Array(depthsMm.length)
  const mark = (vertex: number, kind: number): void => {
    kinds[vertex] = kind
    depthsMm[vertex] = Math.max(depthsMm[vertex], scene.solid.hit.distance * 1000)
  }
  for (let vertex = 0; vertex < kinds.length; vertex++) {
    const kind = classifier.kindAt(positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2])
    if (kind !== CLEAR) mark(vertex, kind)
  }
  for (let face = 0; face * 3 < indices.length; face++) {
    for (let sample = 0; sample < FACE_SAMPLES.length; sample += 2) {
      const at = (axis: number): number =>
        interpolate(positions, indices, face, FACE_SAMPLES[sample], FACE_SAMPLES[sample + 1], axis)
      if (classifier.kindAt(at(0), at(1), at(2)) !== POKE) continue
      for (const vertex of indices.subarray(face * 3, face * 3 + 3)) mark(vertex, POKE)
    }
  }
  return garment.parts.map((part) => {
    const vertices = scene.joined.vertices[measured.indexOf(part)]
    const count = part.mesh.positions.length / 3
    return vertices
      ? { depthsMm: gather(depthsMm, 1, vertices), kinds: gather(kinds, 1, vertices) }
      : { depthsMm: new Float32Array(count), kinds: new Uint8Array(count) }
  })
}
