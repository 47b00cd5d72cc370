/** A check of hidden skin that shares no method with the search: perspective pictures, with and without the faces. */
import fc from 'fast-check'
import { mat4, vec3 } from 'gl-matrix'
import { Bvh } from '../../src/engine/core/geometry/bvh'
import { samplePose } from '../../src/engine/core/geometry/clip'
import { Deformer } from '../../src/engine/core/geometry/deformer'
import { boundsOf, mergeMeshes, pointAt } from '../../src/engine/core/geometry/mesh'
import { Solid, solidOf } from '../../src/engine/core/geometry/solid'
import { stancePose } from '../../src/engine/core/geometry/stance'
import { VisibilityBuffer } from '../../src/engine/core/render/raster'
import type { Surface } from '../../src/engine/core/render/surface'
import { EXTREMES } from '../../src/engine/measure/penetration/extremes'
import { findClips } from '../../src/engine/measure/penetration/find-clips'
import type { Body, Clip, Garment, Mesh, Pose, Vec3 } from '../../src/shared/model'

export interface HoleCheck {
  clips: Clip[]
  /** Held poses, which share a quarter of the moments. */
  poses: Pose[]
  moments: number
  size: number
  seed: number
}

export interface Holes {
  views: number
  pixels: number
  /** How many pixels each removed face would have filled. */
  faces: Map<number, number>
}

const VIEWS_A_MOMENT = 6
/** The near plane, and how far the eye stays from skin and cloth: a face that the plane cuts is not drawn at all. */
const NEAREST = 0.001
const CLEARANCE = 0.08
/** How far the eye is from the cloth's bounding box, in metres. */
const DISTANCES = { least: 0.1, most: 4 }

/** The default clips, the rest pose and the synthetic extremes. */
export async function movesOf(body: Body, pack: string): Promise<Pick<HoleCheck, 'clips' | 'poses'>> {
  const { found } = await findClips(body, ['Idle', 'Walk', 'Dance'], [pack])
  const extremes = Object.values(EXTREMES).flatMap((stance) => stancePose(body.rig, stance) ?? [])
  return { clips: found.map(({ clip }) => clip), poses: [body.rig.rest, ...extremes] }
}

/** Counts the pixels that differ between the whole body and the body without `hidden`, both dressed. */
export function countHoles(body: Body, garment: Garment, hidden: ArrayLike<number>, check: HoleCheck): Holes {
  const { clips, poses, moments, size, seed } = check
  const rolls = fc.sample(fc.noBias(fc.nat(2 ** 30 - 1)), { seed, numRuns: moments * (3 + VIEWS_A_MOMENT * 4) })
  const roll = (): number => (rolls.pop() as number) / 2 ** 30
  const pick = <T>(list: T[]): T => list[Math.floor(roll() * list.length)]
  const isHidden = new Set(Array.from(hidden))
  const holes: Holes = { views: moments * VIEWS_A_MOMENT, pixels: 0, faces: new Map() }
  for (let moment = 0; moment < moments; moment++) {
    const clip = pick(clips)
    const pose = clip && moment % 4 > 0 ? samplePose(body.rig, clip, roll() * clip.seconds) : pick(poses)
    const deformer = new Deformer(body.rig, pose)
    const cloth = mergeMeshes(garment.parts.map((part) => ({ ...part.mesh, positions: deformer.part(part) })))
    const skin = new Solid({ ...body.mesh, positions: deformer.mesh(body.mesh) }, solidOf(body.mesh))
    const dressed = mergeMeshes([skin.mesh, cloth])
    const clothTree = new Bvh(cloth)
    for (let view = 0; view < VIEWS_A_MOMENT; view++) {
      // Two pictures differ just where the whole body's has a removed face in front.
      for (const id of facesSeen(dressed, anyCamera(clothTree, skin, roll), size)) {
        if (id === 0 || id > body.mesh.indices.length / 3 || !isHidden.has(id - 1)) continue
        holes.pixels++
        holes.faces.set(id - 1, (holes.faces.get(id - 1) ?? 0) + 1)
      }
    }
  }
  return holes
}

/** A close camera looks at some point of the cloth, and a far one has all of it in view. */
function anyCamera(cloth: Bvh, skin: Solid, roll: () => number): mat4 {
  const { positions } = cloth.mesh
  const { min, max } = boundsOf(positions)
  const target = pointAt(positions, Math.floor((roll() * positions.length) / 3))
  const [z, turn] = [2 * roll() - 1, 2 * Math.PI * roll()]
  const from: Vec3 = [Math.sqrt(1 - z * z) * Math.cos(turn), Math.sqrt(1 - z * z) * Math.sin(turn), z]
  const toBox = Math.min(...from.map((step, axis) => ((step > 0 ? max : min)[axis] - target[axis]) / step))
  const distance = toBox + DISTANCES.least * (DISTANCES.most / DISTANCES.least) ** roll()
  const eye = vec3.scaleAndAdd([0, 0, 0], target, from, distance) as Vec3
  while (skin.signedDistance(...eye) < CLEARANCE || cloth.closest(...eye, CLEARANCE, skin.hit))
    vec3.scaleAndAdd(eye, eye, from, CLEARANCE / 4)
  const angle = Math.min(1, vec3.distance(min, max) / distance)
  const lens = mat4.perspective(mat4.create(), angle, 1, NEAREST, Infinity)
  return mat4.multiply(lens, lens, mat4.lookAt(mat4.create(), eye, target, [0, 0, 1]))
}

function facesSeen({ positions, indices }: Mesh, m: mat4, size: number): Int32Array {
  const points = new Float32Array(positions.length)
  for (let i = 0; i < points.length; i += 3) {
    const [x, y, z] = [positions[i], positions[i + 1], positions[i + 2]]
    const w = m[3] * x + m[7] * y + m[11] * z + m[15]
    // The raster skips a face with a corner that is not a number, as a near plane would.
    const inverse = w > NEAREST ? 1 / w : Number.NaN
    points[i] = (size / 2) * (1 + (m[0] * x + m[4] * y + m[8] * z + m[12]) * inverse)
    points[i + 1] = (size / 2) * (1 - (m[1] * x + m[5] * y + m[9] * z + m[13]) * inverse)
    points[i + 2] = -inverse
  }
  const raster = new VisibilityBuffer(size, size, 1)
  raster.draw({ indices, points, seeThrough: false } as Surface)
  return raster.faces
}
