/** Large faces cut the corners of a bent body. This lets a level of detail out where they do, and leaves its weights. */
import type { Body, Part, Pose } from '../../shared/model'
import { spreadPushes } from '../fitting/spread-pushes'
import { gather } from '../geometry/cloth'
import { FACE_SAMPLES } from '../geometry/face-samples'
import { faceNormal } from '../geometry/mesh'
import { interpolate } from '../geometry/triangle'
import { ContactClassifier, POKE } from '../sweep/contact-kinds'
import { PosedScene } from '../sweep/posed-scene'

const ROUNDS = 4
/** Cloth is moved this far clear of the skin, by a field with cells of this size, in metres. */
const MARGIN = 0.002
const CELL = 0.025
/** A face's corners, then the points that the gate looks at. */
const SAMPLES = Float64Array.of(0, 0, 1, 0, 0, 1, ...FACE_SAMPLES)

/** The parts, moved by at most `mostShift` metres so that no skin shows through them in `poses`. */
export function clearOfBody(
  given: Part[],
  body: Body,
  poses: Pose[],
  limits: { mostShift: number; isLocked(part: Part, vertex: number): boolean },
): Part[] {
  const parts = given.map((part) => ({ ...part, mesh: { ...part.mesh } }))
  const scene = new PosedScene(body, parts)
  const { mesh, vertices } = scene.joined
  const positions = mesh.positions.slice()
  const isMovable = new Uint8Array(positions.length / 3).fill(1)
  parts.forEach((part, index) => {
    for (const [own, vertex] of vertices[index].entries()) if (limits.isLocked(part, own)) isMovable[vertex] = 0
  })
  const classifier = new ContactClassifier(scene, 0)
  let poking = poses
  for (let round = 0; round < ROUNDS; round++) {
    poking = poking.filter((pose) => {
      scene.setPose(pose)
      const { pushes, pushed } = neededPushes(scene, classifier)
      if (pushed.length === 0) return false
      spreadPushes(positions, pushes, pushed, CELL, isMovable)
      limitShifts(positions, mesh.positions, limits.mostShift)
      for (const [index, part] of parts.entries()) part.mesh.positions = gather(positions, 3, vertices[index])
      return true
    })
  }
  return parts
}

/** For each corner of a face that pokes: its deepest point's way out, along the skin's normal at rest. */
function neededPushes(scene: PosedScene, classifier: ContactClassifier): { pushes: Float32Array; pushed: number[] } {
  const { positions, indices } = scene.cloth
  const pushes = new Float32Array(positions.length)
  const lengths = new Map<number, number>()
  const isLookedAt = new Uint8Array(positions.length / 3)
  for (let face = 0; face * 3 < indices.length; face++) {
    for (let sample = 0; sample * 2 < SAMPLES.length; sample++) {
      if (sample < 3 && isLookedAt[indices[face * 3 + sample]]) continue
      if (sample < 3) isLookedAt[indices[face * 3 + sample]] = 1
      const u = SAMPLES[sample * 2]
      const v = SAMPLES[sample * 2 + 1]
      const x = interpolate(positions, indices, face, u, v, 0)
      const y = interpolate(positions, indices, face, u, v, 1)
      const z = interpolate(positions, indices, face, u, v, 2)
      if (classifier.kindAt(x, y, z) !== POKE) continue
      const length = MARGIN - scene.solid.distanceToOutside(x, y, z)
      const push = faceNormal(scene.body.mesh, scene.solid.hit.face).map((share) => share * length)
      for (const vertex of indices.subarray(face * 3, face * 3 + 3)) {
        if (length <= (lengths.get(vertex) ?? 0)) continue
        lengths.set(vertex, length)
        pushes.set(push, vertex * 3)
      }
    }
  }
  return { pushes, pushed: [...lengths.keys()] }
}

function limitShifts(positions: Float32Array, origins: Float32Array, most: number): void {
  for (let i = 0; i < positions.length; i += 3) {
    const shift = Math.hypot(
      positions[i] - origins[i],
      positions[i + 1] - origins[i + 1],
      positions[i + 2] - origins[i + 2],
    )
    if (shift <= most) continue
    for (let at = i; at < i + 3; at++) positions[at] = origins[at] + ((positions[at] - origins[at]) * most) / shift
  }
}
