import { SHAPE_PREFIX } from '../../../shared/driver'
import { type Garment, INFLUENCES, type Part, type Wearer } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { dressed } from '../../core/geometry/dressed'
import { joinMeshes } from '../../core/geometry/join'
import { pointAt } from '../../core/geometry/mesh'
import { interpolate } from '../../core/geometry/triangle'
import { type Carrier, findCarrier } from '../skin/carrier'
import { isLockedAt, type PartRules } from '../skin/part-rules'
import { fitShapes, type ShapeOptions } from './fit-shapes'

/** Smaller offsets, in metres, become zero, so that a part carries no shape that barely moves it. */
const LEAST_OFFSET = 1e-4

/**
 * The skinned garment with corrective shapes and their driver, in place of any that it had. Its positions and weights
 * do not change. Layers are solved from the inside out, each against the layers below it and their shapes. `obstacle`
 * is as for `fitShapes`.
 */
export async function addCorrectives(
  garment: Garment,
  obstacle: Wearer,
  rulesByPart: Record<string, PartRules>,
  options: ShapeOptions,
): Promise<Garment> {
  const parts = garment.parts.filter((part) => part.kind === 'cloth' && part.skin)
  const layers = [...new Set(parts.map(({ layer }) => layer))].sort((a, b) => a - b)
  const seams = layers.length > 1 ? seamsBetweenLayers(parts) : undefined
  const shaped = new Map<Part, Part>()
  for (const [index, layer] of layers.entries()) {
    const own = parts.filter((part) => part.layer === layer)
    const isHeld = (part: Part, vertex: number): boolean =>
      seams?.get(part)?.[vertex] === 1 || isLockedAt(rulesByPart[part.name], pointAt(part.mesh.positions, vertex))
    const progress = (share: number): void => options.progress?.((index + share) / layers.length)
    const below = [...shaped.values()]
    const bare = options.bare && dressed(options.bare, below)
    const made = await shapeLayer(own, dressed(obstacle, below), isHeld, { ...options, bare, progress })
    for (const [i, part] of own.entries()) shaped.set(part, made[i])
  }
  return { ...garment, parts: garment.parts.map((part) => shaped.get(part) ?? part) }
}

/** Marks each part's vertices that another layer shares. No shape may move them, since each layer has its own shapes. */
function seamsBetweenLayers(parts: Part[]): Map<Part, Uint8Array> {
  const { vertices, partOfVertex } = joinMeshes(parts.map((part) => part.mesh))
  const isShared = new Uint8Array(partOfVertex.length)
  for (const [index, { layer }] of parts.entries())
    for (const vertex of vertices[index]) if (parts[partOfVertex[vertex]].layer !== layer) isShared[vertex] = 1
  return new Map(parts.map((part, index) => [part, gather(isShared, 1, vertices[index])]))
}

/** The parts of one layer with their shapes. They are solved as one, so that no seam between them opens. */
async function shapeLayer(
  parts: Part[],
  obstacle: Wearer,
  isHeld: (part: Part, vertex: number) => boolean,
  options: ShapeOptions,
): Promise<Part[]> {
  const joined = joinMeshes(parts.map((part) => part.mesh))
  const count = joined.partOfVertex.length
  const skin = { joints: new Uint16Array(count * INFLUENCES), weights: new Float32Array(count * INFLUENCES) }
  const isLocked = new Uint8Array(count)
  for (const [index, part] of parts.entries()) {
    for (const [own, vertex] of joined.vertices[index].entries()) {
      for (const key of ['joints', 'weights'] as const)
        skin[key].set(part.skin?.[key].subarray(own * INFLUENCES, (own + 1) * INFLUENCES) ?? [], vertex * INFLUENCES)
      if (isHeld(part, own)) isLocked[vertex] = 1
    }
  }
  if (!isLocked.includes(0)) return parts
  const carrier = await findCarrier(joined.mesh)
  const cloth = {
    ...carrier.mesh,
    skin: {
      joints: gather(skin.joints, INFLUENCES, carrier.vertices),
      weights: gather(skin.weights, INFLUENCES, carrier.vertices),
    },
    swing: parts.find((part) => part.swing)?.swing,
  }
  const shapes = await fitShapes(cloth, gather(isLocked, 1, carrier.vertices), obstacle, options)
  if (!shapes) return parts
  const targets = shapes.targets.map(({ name, positions }) => ({
    name,
    positions: carried(positions, carrier, isLocked),
  }))
  const shaped = (part: Part, vertices: Uint32Array): Part => {
    const kept = part.mesh.targets?.filter(({ name }) => !name.startsWith(SHAPE_PREFIX)) ?? []
    const own = targets
      .map(({ name, positions }) => ({ name, positions: gather(positions, 3, vertices) }))
      .filter(({ positions }) => positions.some((offset) => offset !== 0))
    return own.length === 0
      ? part
      : { ...part, mesh: { ...part.mesh, targets: [...kept, ...own] }, driver: shapes.driver }
  }
  return parts.map((part, index) => shaped(part, joined.vertices[index]))
}

/** Passes the carrier's offsets on to all of the cloth. */
function carried(offsets: Float32Array, { mesh, vertices, followers }: Carrier, isLocked: Uint8Array): Float32Array {
  const all = new Float32Array(isLocked.length * 3)
  for (let own = 0; own < vertices.length; own++)
    for (let axis = 0; axis < 3; axis++) all[vertices[own] * 3 + axis] = offsets[own * 3 + axis]
  for (const { vertex, face, u, v } of followers)
    for (let axis = 0; axis < 3; axis++) all[vertex * 3 + axis] = interpolate(offsets, mesh.indices, face, u, v, axis)
  for (let at = 0; at < all.length; at += 3)
    if (isLocked[at / 3] || all[at] ** 2 + all[at + 1] ** 2 + all[at + 2] ** 2 < LEAST_OFFSET ** 2)
      all.fill(0, at, at + 3)
  return all
}
