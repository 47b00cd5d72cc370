/** Weights the cloth that holds a piece on the body, above its chains. */
import { type Body, INFLUENCES, type Pose, type Rig, type Skin, type SkinnedMesh } from '../../../shared/model'
import type { SwingHipBone } from '../../../shared/swing'
import { Bvh } from '../../core/geometry/bvh'
import { hipBoneMatrix } from '../../core/geometry/hip-bone'
import { armMask } from '../../core/geometry/limbs'
import { pointAt } from '../../core/geometry/mesh'
import { matrixAt, skinMatrices } from '../../core/geometry/rig'
import { SurfacePoint } from '../../core/geometry/triangle'
import { WeightField } from '../skin/weight-field'
import { BUILDS } from './builds'
import { easeWeights } from './ease-weights'
import type { FreeCloth } from './free-cloth'
import { addHipBones } from './hip-bones'
import { standOff } from './stand-off'

/** Cloth is held by the body down to this many metres below the line. */
const HELD_DEPTH = 0.06

export interface Held {
  cloth: SkinnedMesh
  /** The garment's rig so far, with the piece's hip bones added. */
  rig: Rig
  hipBones: SwingHipBone[]
}

export function holdOnBody(
  cloth: SkinnedMesh,
  free: FreeCloth,
  { body, rig, prefix, poses }: { body: Body; rig: Rig; prefix: string; poses: Pose[] },
): Held {
  const { kind, line, size, legs } = free
  const { stretch } = BUILDS[kind]
  if (!stretch) return { cloth, rig, hipBones: [] }
  const held =
    kind === 'strands'
      ? addHipBones(overTheHips(cloth, free, body), free, rig, prefix)
      : { cloth: { ...cloth, skin: offTheArms(cloth, rig) }, rig, hipBones: [] }
  const frames = poses.map((pose) => {
    const matrices = new Float64Array(held.rig.names.length * 16)
    matrices.set(skinMatrices(body.rig, pose))
    const of = (name: string): Float64Array => matrixAt(matrices, held.rig.names.indexOf(name))
    for (const own of held.hipBones) hipBoneMatrix(of(own.bone), own, matrixAt(matrices, legs.hips), of(own.thigh))
    return matrices
  })
  const isHeld = (vertex: number): boolean => cloth.positions[vertex * 3 + 2] > line - HELD_DEPTH * size
  const indices = facesOf(cloth.indices, isHeld)
  const skin = easeWeights({ ...held.cloth, indices }, easedOf(free), frames, stretch)
  return { ...held, cloth: { ...held.cloth, skin } }
}

/** Marks the vertices whose weights may be eased. A waistband lies close on the skin, and must follow it. */
export function easedOf({ kind, isLoose, strands }: FreeCloth): Uint8Array {
  if (kind !== 'strands') return isLoose
  const marks = new Uint8Array(isLoose.length)
  for (const vertex of strands.flat()) marks[vertex] = 1
  return marks
}

/** The faces whose first vertex is picked. */
function facesOf(indices: Uint32Array, picks: (vertex: number) => boolean): Uint32Array {
  return indices.filter((_, corner) => picks(indices[corner - (corner % 3)]))
}

/**
 * Moves the arms' weights to the bones that the arms hang from. A cape lies near the arms at rest, but hangs from the
 * shoulders.
 */
function offTheArms({ positions, skin }: SkinnedMesh, rig: Rig): Skin {
  const isArm = armMask(rig)
  const heirOf = (node: number): number => (isArm[node] ? heirOf(rig.parents[node]) : node)
  const field = WeightField.overRig(rig.names.length, positions.length / 3)
  for (const [slot, node] of skin.joints.entries()) {
    field.row(Math.floor(slot / INFLUENCES))[heirOf(node)] += skin.weights[slot]
  }
  return field.limit()
}

/**
 * Gives strands the weights of the skin under them, and stands them off the hips. A skirt's weights are shared between
 * the legs, which does not suit strands, since they part.
 */
function overTheHips(cloth: SkinnedMesh, free: FreeCloth, { mesh, rig }: Body): SkinnedMesh {
  const isArm = armMask(rig)
  const indices = facesOf(mesh.indices, (vertex) => !isArm[mesh.skin.joints[vertex * INFLUENCES]])
  const bvh = new Bvh({ positions: mesh.positions, indices })
  const hit = new SurfacePoint()
  const field = WeightField.overRig(rig.names.length, free.isLoose.length)
  for (const [slot, node] of cloth.skin.joints.entries())
    field.row(Math.floor(slot / INFLUENCES))[node] += cloth.skin.weights[slot]
  for (const vertex of free.strands.flat()) {
    field.row(vertex).fill(0)
    bvh.closest(...pointAt(cloth.positions, vertex), Infinity, hit)
    field.addFrom(vertex, mesh.skin, indices, hit)
  }
  return { ...cloth, positions: standOff(cloth, free, bvh), skin: field.limit() }
}
