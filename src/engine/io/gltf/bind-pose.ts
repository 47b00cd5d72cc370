/** Puts skinned meshes where a rig's rest pose draws them. */
import { mat4 } from 'gl-matrix'
import { InputError } from '../../../shared/errors'
import type { Rig, Skin, SkinnedMesh } from '../../../shared/model'
import { concat, gather, mergeVertices, selectFaces } from '../../core/geometry/cloth'
import { matrixAt, worldMatrices } from '../../core/geometry/rig'
import { weldPositions } from '../../core/geometry/weld'
import { joinCloths, joinSkins, type RestCloth, sameMatrix, transformPoints } from './assemble'
import { someNames } from './bone-names'
import { checkPlaced } from './document'
import { damaged, type GltfFile } from './file'
import { firstUnweighted, renumberBones, weightedBones } from './influences'
import type { PrimitiveMesh } from './primitive'
import type { FileSkin, SceneMesh } from './scene'
import { gatherSkin, skinnedCloth } from './surfaces'

export const WELD_METRES = 1e-5

export type RestMesh = RestCloth & Pick<SkinnedMesh, 'binding'>

/** For each joint of a skin, the rig's node, or -1. */
type JointNodes = (skin: FileSkin) => number[]

interface BoundPiece {
  cloth: RestCloth
  /** The vertices as the file has them. */
  stored: Float32Array
  bones: number[]
  /** For each of `bones`, the matrix from stored positions to the rest pose. */
  matrices: Float64Array
}

/** The meshes as one, with the file's own vertices, faces and order. */
export function restMesh(file: GltfFile, meshes: SceneMesh[], rig: Rig, jointNodes: JointNodes): RestMesh {
  const world = worldMatrices(rig)
  const pieces = meshes.flatMap((mesh) => mesh.groups.map((group) => bindPiece(file, mesh, group, world, jointNodes)))
  const cloths = pieces.map((piece) => piece.cloth)
  const binding = sharedBinding(pieces, rig)
  return { ...joinCloths(cloths), skin: joinSkins(cloths.map((cloth) => cloth.skin)), ...(binding && { binding }) }
}

/** For each of `bones`, the matrix that takes a stored vertex to the rest pose. `world` is by node. */
export function bindMatrices(skin: FileSkin, bones: number[], nodes: number[], world: Float64Array): Float64Array {
  const matrices = new Float64Array(world.length)
  for (const bone of bones) {
    const inverseBind = skin.inverseBinds ? matrixAt(skin.inverseBinds, bone) : mat4.create()
    mat4.multiply(matrixAt(matrices, nodes[bone]), matrixAt(world, nodes[bone]), inverseBind)
  }
  return matrices
}

/** The joints of a mesh's skin that carry weight. */
export function checkedBones(file: GltfFile, name: string, skin: FileSkin, weights: Skin): number[] {
  const bones = weightedBones(weights)
  const count = Math.min(skin.joints.length, (skin.inverseBinds?.length ?? Infinity) / 16)
  const outside = bones.find((bone) => bone >= count)
  if (outside === undefined) return bones
  throw damaged(file, `mesh ${name}`, `It is weighted to joint ${outside}, but its skin has only ${count}.`)
}

function bindPiece(
  file: GltfFile,
  { name, skin: fileSkin }: SceneMesh,
  group: PrimitiveMesh[],
  world: Float64Array,
  jointNodes: JointNodes,
): BoundPiece {
  const refuse = (message: string, fix: string): InputError =>
    new InputError({ file: file.path, place: `mesh ${name}`, message, fix })
  const { positions: stored, skin: weights } = group[0]
  if (!fileSkin || !weights) {
    throw refuse('It has no skin, so it would not follow the skeleton.', 'Export it with its armature and weights.')
  }
  const bare = group.map(({ indices }) => firstUnweighted(indices, weights)).find((vertex) => vertex >= 0)
  if (bare !== undefined) {
    throw refuse(`Vertex ${bare} has no weights, so a game would pull it to the origin.`, 'Weight every vertex.')
  }
  const joints = checkedBones(file, name, fileSkin, weights)
  const nodes = jointNodes(fileSkin)
  const lacking = joints.filter((joint) => nodes[joint] < 0).map((joint) => fileSkin.joints[joint].getName())
  if (lacking.length > 0) {
    throw refuse(
      `It is weighted to bones that the body lacks: ${someNames(lacking)}.`,
      "Skin it to this body's skeleton.",
    )
  }
  const matrices = bindMatrices(fileSkin, joints, nodes, world)
  const bones = joints.map((joint) => nodes[joint])
  if (bones.some((bone) => !mat4.determinant(matrixAt(matrices, bone)))) {
    throw refuse('One of its bones is scaled to nothing.', 'Clear the scale of the armature and its bones.')
  }
  const skin = renumberBones(weights, nodes)
  const cloth = skinnedCloth(group, skin, matrices, bones)
  checkPlaced(file, `mesh ${name}`, cloth.positions, ...(cloth.targets ?? []).map((target) => target.positions))
  return { cloth: { ...cloth, skin }, stored, bones, matrices }
}

/**
 * Returns one bind pose for all the pieces, if it differs from the rest pose. Each piece may be stored in a space of
 * its own, as quantized ones are. Pieces that were bound in different poses have no such binding, and are posed from
 * rest.
 */
function sharedBinding(pieces: BoundPiece[], rig: Rig): SkinnedMesh['binding'] {
  const identity = mat4.create()
  const toRest = new Map<number, mat4>()
  const spaces = new Map<BoundPiece, mat4>()
  for (const piece of pieces.toSorted((a, b) => b.bones.length - a.bones.length)) {
    const anchor = piece.bones.find((bone) => toRest.has(bone)) ?? piece.bones[0] ?? 0
    const space = product(inverse(toRest.get(anchor) ?? identity), matrixAt(piece.matrices, anchor))
    spaces.set(piece, space)
    const toStored = inverse(space)
    for (const bone of piece.bones) {
      const matrix = product(matrixAt(piece.matrices, bone), toStored)
      if (!sameMatrix(toRest.get(bone) ?? matrix, matrix)) return undefined
      toRest.set(bone, matrix)
    }
  }
  if ([...toRest.values()].every((matrix) => sameMatrix(matrix, identity))) return undefined
  return {
    positions: concat(pieces.map((piece) => transformPoints(piece.stored, spaces.get(piece) as mat4))),
    toRest: concat(rig.names.map((_, node) => Float32Array.from(toRest.get(node) ?? identity))),
  }
}

const product = (a: mat4, b: mat4): mat4 => mat4.multiply(new Float64Array(16), a, b)
const inverse = (matrix: mat4): mat4 => mat4.invert(new Float64Array(16), matrix) ?? mat4.create()

/**
 * Welds a mesh to one vertex for each position, and drops the faces that this collapses and the vertices that no face
 * uses.
 */
export function weldRestMesh(mesh: RestMesh): RestMesh {
  const { faces: _, ...welded } = weldedFaces(mesh)
  return welded
}

/** The same, with the number that each face had before. */
export function weldedFaces(mesh: RestMesh): RestMesh & { faces: Uint32Array } {
  const { positions, remap } = weldPositions(mesh.positions, WELD_METRES)
  const { cloth: welded, origins } = mergeVertices(mesh, { positions, indices: gather(remap, 1, mesh.indices) })
  const faces = facesWithArea(welded.indices)
  const { cloth, vertices } = selectFaces(welded, faces)
  const kept = gather(origins, 1, vertices)
  const binding = mesh.binding && { ...mesh.binding, positions: gather(mesh.binding.positions, 3, kept) }
  return { ...cloth, faces, skin: gatherSkin(mesh.skin, kept), ...(binding && { binding }) }
}

function facesWithArea(indices: Uint32Array): Uint32Array {
  const faces = new Uint32Array(indices.length / 3)
  let used = 0
  for (let face = 0; face < faces.length; face++) {
    const a = indices[face * 3]
    const b = indices[face * 3 + 1]
    const c = indices[face * 3 + 2]
    if (a !== b && b !== c && a !== c) faces[used++] = face
  }
  return faces.subarray(0, used)
}
