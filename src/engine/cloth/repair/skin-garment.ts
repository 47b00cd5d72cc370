import { type Body, type Garment, INFLUENCES, type Mesh, type Part, type Skin } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import type { InnerCloth } from '../../core/geometry/dressed'
import { type Joined, joinMeshes } from '../../core/geometry/join'
import { pointAt } from '../../core/geometry/mesh'
import { sourceSkinOf } from '../../core/geometry/source-skin'
import { interpolate } from '../../core/geometry/triangle'
import { type Carrier, findCarrier } from '../skin/carrier'
import { isLockedAt, type PartRules, seamRules } from '../skin/part-rules'
import { obeyRules } from '../skin/transfer'
import { WeightField } from '../skin/weight-field'
import { transferByLayer } from './layers'
import type { RepairSettings } from './repair'

export interface Skinned {
  garment: Garment
  sureShare: number
  hasSkirt: boolean
  trims: number
}

export interface SkinOptions {
  /** The cloth of the garments that this one is worn over. */
  inner?: InnerCloth[]
  keepsWeights?: boolean
}

/** Gives the cloth weights, and repairs it in motion if asked. Parts are solved as one, so that no seam opens. */
export async function skinGarment(
  garment: Garment,
  body: Body,
  rulesByPart: Record<string, PartRules>,
  repair?: RepairSettings,
  { inner = [], keepsWeights = false }: SkinOptions = {},
): Promise<Skinned> {
  // A vertex on a seam between parts takes the first part's `weights`, and a rigid part must keep all of its own.
  const isRigid = (part: Part): number => +(rulesByPart[part.name].mode === 'rigid')
  const parts = garment.parts
    .filter((part) => part.kind === 'cloth')
    .sort((a, b) => isRigid(b) - isRigid(a) || a.layer - b.layer)
  if (parts.length === 0) return { garment, sureShare: 1, hasSkirt: false, trims: 0 }
  const joined = joinMeshes(parts.map((part) => part.mesh))
  const rules = rulesByVertex(
    joined,
    parts.map((part) => rulesByPart[part.name]),
    body,
  )
  const skinToKeep = (part: Part): Skin | undefined =>
    keepsWeights ? part.skin : keepsSourceWeights(part, rulesByPart[part.name]) ? sourceSkinOf(part.mesh) : undefined
  giveWeights(rules, parts.map(skinToKeep), joined)
  const rulesOf = (vertex: number): PartRules => rules[vertex]
  const isLocked = (vertex: number): boolean => isLockedAt(rulesOf(vertex), pointAt(joined.mesh.positions, vertex))

  const carrier = await findCarrier(joined.mesh)
  const carriedRules = (vertex: number): PartRules => rulesOf(carrier.vertices[vertex])
  const layerOf = (vertex: number): number => parts[joined.partOfVertex[carrier.vertices[vertex]]].layer
  const transfer = transferByLayer(carrier.mesh, body, inner, carriedRules, layerOf)
  const plain = carry(joined.mesh, carrier, carrier.mesh.positions, transfer.field.limit(), body, rulesOf)
  const { sureShare, hasSkirt } = transfer
  const figures = { sureShare, hasSkirt, trims: carrier.trims }
  const unrepaired = dress(garment, parts, joined, plain)
  if (!repair) return { garment: unrepaired, ...figures }

  const { repairCloth } = await import('./repair')
  const mended = await repairCloth(
    carrier.mesh,
    transfer,
    body,
    repair,
    {
      isLocked: (vertex) => isLocked(carrier.vertices[vertex]),
      layerOf,
      allows: (vertex, bone) => carriedRules(vertex).heirs[bone] === bone,
    },
    inner,
  )
  const repaired = carry(joined.mesh, carrier, mended.positions, mended.skin, body, rulesOf)
  for (const { vertex } of carrier.followers) if (isLocked(vertex)) copyVertex(plain, vertex, repaired, vertex)
  return { garment: { ...dress(garment, parts, joined, repaired), unrepaired: unrepaired.parts }, ...figures }
}

/** Repairs cloth that is skinned already, and leaves its weights. Swinging parts are left whole. */
export async function repairPositions(
  garment: Garment,
  body: Body,
  rulesByPart: Record<string, PartRules>,
  repair: RepairSettings,
  inner?: InnerCloth[],
): Promise<Garment> {
  const parts = garment.parts.filter((part) => !part.swing)
  const repaired = (await skinGarment({ ...garment, parts }, body, rulesByPart, repair, { inner, keepsWeights: true }))
    .garment.parts
  return {
    ...garment,
    parts: garment.parts.map((part) => (part.swing ? part : { ...part, mesh: repaired[parts.indexOf(part)].mesh })),
  }
}

function rulesByVertex({ vertices, partOfVertex }: Joined, ofParts: PartRules[], { rig }: Body): PartRules[] {
  const rules = Array.from(partOfVertex, (part) => ofParts[part])
  for (const [part, own] of ofParts.entries()) {
    const joinedWith = new Map<PartRules, PartRules>()
    for (const vertex of vertices[part].filter((vertex) => partOfVertex[vertex] !== part)) {
      const both = joinedWith.get(rules[vertex]) ?? seamRules(rules[vertex], own, rig)
      joinedWith.set(rules[vertex], both)
      rules[vertex] = both
    }
  }
  return rules
}

/** Whether a part is skinned with its source's weights: if it has any, unless its rules ask for others. */
export function keepsSourceWeights({ mesh }: Part, { mode }: PartRules): boolean {
  return (mode === 'auto' || mode === 'source') && mesh.attributes?.JOINTS_0 !== undefined
}

/**
 * Sets the weights that parts keep from `skins`, in place. On a seam they win over those of any part but a rigid one.
 */
function giveWeights(rules: PartRules[], skins: (Skin | undefined)[], { vertices }: Joined): void {
  for (const [index, skin] of skins.entries()) {
    if (!skin) continue
    for (const [own, vertex] of vertices[index].entries()) {
      if (rules[vertex].mode === 'rigid') continue
      const slots = [own * INFLUENCES, (own + 1) * INFLUENCES]
      const given = { joints: skin.joints.subarray(...slots), weights: skin.weights.subarray(...slots) }
      rules[vertex] = { ...rules[vertex], mode: 'source', given }
    }
  }
}

interface Skinning {
  positions: Float32Array
  skin: Skin
}

/** Passes the carrier's weights and shifts on to all of the cloth. */
function carry(
  cloth: Mesh,
  carrier: Carrier,
  positions: Float32Array,
  skin: Skin,
  body: Body,
  rulesOf: (vertex: number) => PartRules,
): Skinning {
  const slots = (cloth.positions.length / 3) * INFLUENCES
  const result = {
    positions: cloth.positions.slice(),
    skin: { joints: new Uint16Array(slots), weights: new Float32Array(slots) },
  }
  for (let own = 0; own < carrier.vertices.length; own++)
    copyVertex({ positions, skin }, own, result, carrier.vertices[own])
  const shifts = positions.map((value, i) => value - carrier.mesh.positions[i])
  const field = WeightField.overRig(body.rig.names.length, 1)
  for (const follower of carrier.followers) {
    const { vertex, face, u, v } = follower
    field.values.fill(0)
    field.addFrom(0, skin, carrier.mesh.indices, follower)
    obeyRules(field, () => rulesOf(vertex))
    const moved = cloth.positions.slice(vertex * 3, vertex * 3 + 3)
    for (let axis = 0; axis < 3; axis++) moved[axis] += interpolate(shifts, carrier.mesh.indices, face, u, v, axis)
    copyVertex({ positions: moved, skin: field.limit() }, 0, result, vertex)
  }
  return result
}

function copyVertex(from: Skinning, source: number, to: Skinning, target: number): void {
  for (let axis = 0; axis < 3; axis++) to.positions[target * 3 + axis] = from.positions[source * 3 + axis]
  for (let slot = 0; slot < INFLUENCES; slot++) {
    to.skin.joints[target * INFLUENCES + slot] = from.skin.joints[source * INFLUENCES + slot]
    to.skin.weights[target * INFLUENCES + slot] = from.skin.weights[source * INFLUENCES + slot]
  }
}

function dress(garment: Garment, parts: Part[], joined: Joined, { positions, skin }: Skinning): Garment {
  const skinned = (part: Part, vertices: Uint32Array): Part => ({
    ...part,
    mesh: { ...part.mesh, positions: gather(positions, 3, vertices) },
    skin: { joints: gather(skin.joints, INFLUENCES, vertices), weights: gather(skin.weights, INFLUENCES, vertices) },
  })
  return {
    ...garment,
    parts: garment.parts.map((part) =>
      parts.includes(part) ? skinned(part, joined.vertices[parts.indexOf(part)]) : part,
    ),
  }
}
