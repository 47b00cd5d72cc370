/** The body with inner cloth as a second skin: the obstacle that outer cloth is weighted to and kept clear of. */
import {
  type Deformable,
  INFLUENCES,
  type Mesh,
  type Part,
  type Skin,
  type SkinnedMesh,
  type Wearer,
} from '../../../shared/model'
import { compactIndices, concat, gather } from './cloth'
import { faceAreas, mergeMeshes, pointAt } from './mesh'
import { outwardSides } from './outward-sides'
import { solidOf } from './solid'
import { piecesOf } from './topology'
import { heaviestVertex } from './triangle'

export type InnerCloth = Deformable & { mesh: Mesh }

/** A piece is one sheet when its faces lean at least this much one way, out of 1. Thick cloth faces both ways. */
const SHEET_LEAN = 0.4

export const clothOf = (garments: { parts: Part[] }[]): Part[] =>
  garments.flatMap(({ parts }) => parts.filter(({ kind }) => kind === 'cloth'))

/** The body's vertices and faces come first. Wound outward, even an open sleeve has an inside by winding number. */
export function dressed(body: Wearer, cloths: InnerCloth[]): Wearer {
  const worn = cloths.flatMap((part) => {
    if (!part.skin || part.mesh.indices.length === 0) return []
    const { indices, kept } = compactIndices(outerFaces(part.mesh, body), part.mesh.positions.length / 3)
    const positions = gather(part.mesh.positions, 3, kept)
    return [{ part, kept, positions, indices, skin: skinOnBody(part.skin, kept, positions, body) }]
  })
  if (worn.length === 0) return body
  const all = [body.mesh, ...worn]
  const mesh = mergeMeshes(all)
  const posedAs: SkinnedMesh['posedAs'] = []
  const follow = (part: Deformable, first: number, own: ArrayLike<number>): void => {
    const vertices = new Int32Array(mesh.positions.length / 3).fill(-1)
    vertices.set(own, first)
    posedAs.push({ part, vertices })
  }
  let first = body.mesh.positions.length / 3
  const { positions, skin, binding } = body.mesh
  if (binding) follow({ mesh: { positions }, skin, binding }, 0, [...Array(first).keys()])
  for (const { part, vertices } of body.mesh.posedAs ?? []) follow(part, 0, vertices)
  for (const { part, kept } of worn) {
    const { positions, targets } = part.mesh
    const { skin, binding, driver, swing } = part
    if (binding || driver || swing) follow({ mesh: { positions, targets }, skin, binding, driver, swing }, first, kept)
    first += kept.length
  }
  const joints = concat(all.map(({ skin }) => skin.joints))
  const weights = concat(all.map(({ skin }) => skin.weights))
  return { rig: body.rig, mesh: { ...mesh, skin: { joints, weights }, posedAs } }
}

/** The indices of each sheet turned to face outward, and of the outer shell of thick cloth. */
function outerFaces(mesh: Mesh, body: Wearer): Uint32Array {
  const { count, ofVertex } = piecesOf(mesh.indices, mesh.positions.length / 3)
  const sides = outwardSides(mesh, solidOf(body.mesh))
  const [leans, areas] = [new Float64Array(count), new Float64Array(count)]
  for (const [face, area] of faceAreas(mesh).entries()) {
    leans[ofVertex[mesh.indices[face * 3]]] += area * sides[face]
    areas[ofVertex[mesh.indices[face * 3]]] += area
  }
  const indices: number[] = []
  for (const [face, side] of sides.entries()) {
    const [a, b, c] = mesh.indices.subarray(face * 3, face * 3 + 3)
    const lean = leans[ofVertex[a]] / areas[ofVertex[a]]
    if (lean < -SHEET_LEAN) indices.push(c, b, a)
    else if (lean > SHEET_LEAN || side > 0) indices.push(a, b, c)
  }
  return Uint32Array.from(indices)
}

/** Outer cloth cannot follow an inner garment's extra bones, so the bone of the nearest skin stands for them. */
function skinOnBody(skin: Skin, kept: Uint32Array, positions: Float32Array, { mesh, rig }: Wearer): Skin {
  const { bvh, hit } = solidOf(mesh)
  const joints = gather(skin.joints, INFLUENCES, kept).map((joint, slot) => {
    if (joint < rig.names.length) return joint
    bvh.closest(...pointAt(positions, Math.floor(slot / INFLUENCES)), Infinity, hit)
    return mesh.skin.joints[heaviestVertex(mesh.indices, hit) * INFLUENCES]
  })
  return { joints, weights: gather(skin.weights, INFLUENCES, kept) }
}
