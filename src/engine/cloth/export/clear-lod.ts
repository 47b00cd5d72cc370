/** Large faces cut the corners of a bent body. This lets a level of detail out where they do, and leaves its weights. */
import type { Body, Part, Pose } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { faceNormal } from '../../core/geometry/mesh'
import { ContactFinder } from '../../measure/penetration/contact-finder'
import { PosedScene } from '../../measure/penetration/posed-scene'
import { spreadPushes } from '../fit/spread-pushes'

const ROUNDS = 4
/** Cloth is moved this far clear of the skin, by a field with cells of this size, in metres. */
const MARGIN = 0.002
const CELL = 0.025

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
  const finder = new ContactFinder(scene, 0)
  let poking = poses
  for (let round = 0; round < ROUNDS; round++) {
    poking = poking.filter((pose) => {
      scene.setPose(pose)
      const { pushes, pushed } = neededPushes(scene, finder)
      if (pushed.length === 0) return false
      spreadPushes(positions, pushes, pushed, CELL, isMovable)
      limitShifts(positions, mesh.positions, limits.mostShift)
      for (const [index, part] of parts.entries()) part.mesh.positions = gather(positions, 3, vertices[index])
      return true
    })
  }
  return parts
}

/** For each vertex of a face that skin shows through: its deepest point's way out, along the skin's normal at rest. */
function neededPushes(scene: PosedScene, finder: ContactFinder): { pushes: Float32Array; pushed: number[] } {
  const { positions, indices } = scene.cloth
  const pushes = new Float32Array(positions.length)
  const lengths = new Map<number, number>()
  for (const { clothFace, skinFace, depth, under } of finder.find().pokes) {
    if (!under) continue
    const length = MARGIN + depth
    const way = faceNormal(scene.body.mesh, skinFace).map((share) => share * length)
    for (const vertex of indices.subarray(clothFace * 3, clothFace * 3 + 3)) {
      if (length <= (lengths.get(vertex) ?? 0)) continue
      lengths.set(vertex, length)
      pushes.set(way, vertex * 3)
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
