/** Gives a garment a morph target for each of the body's that moves skin under it. */
import type { Body, Garment, Mesh, MorphTarget, Part } from '../../../shared/model'
import { SLIDERS_KEY, SLIDERS_VERSION } from '../../../shared/sliders'
import { gather } from '../../core/geometry/cloth'
import { clothOf } from '../../core/geometry/dressed'
import { joinMeshes } from '../../core/geometry/join'
import { pointAt } from '../../core/geometry/mesh'
import { bodyAtSliders, partAtSliders, sharedSliders } from '../../core/geometry/sliders'
import { solidOf } from '../../core/geometry/solid'
import { interpolate } from '../../core/geometry/triangle'
import { PushOut } from '../fit/push-out'
import { findCarrier } from '../skin/carrier'
import { SliderTransfer } from './slider-transfer'

/** Smaller offsets, in metres, become zero, so that a file can store a target as the few vertices that it moves. */
const LEAST_OFFSET = 1e-4
/** At a slider's end the cloth keeps the clearance that it had, up to this many metres. */
const KEPT_CLEARANCE = 0.008

export interface SliderOptions {
  /** The cloth of the garments under this one, with their own slider targets. */
  inner?: Part[]
  /** The body's targets to follow. Default: all. */
  names?: string[]
  /** Moves the garment at a slider's end further, as repair does. It is given the body and inner cloth there. */
  refine?(garment: Garment, body: Body, inner: Part[]): Promise<Garment>
}

/** Targets that an earlier call made are made again. One of the same name that the artist made stays as it is. */
export async function addSliders(garment: Garment, body: Body, options: SliderOptions = {}): Promise<Garment> {
  const names = [...new Set(body.mesh.targets?.map(({ name }) => name))].filter(
    (name) => options.names?.includes(name) ?? true,
  )
  const parts = clothOf([garment])
  if (names.length === 0 || parts.length === 0) return garment
  const joined = joinMeshes(parts.map(({ mesh }) => mesh))
  const carrier = await findCarrier(joined.mesh)
  const transfer = new SliderTransfer(carrier.mesh, body, options.inner ?? [])
  const made: MorphTarget[][] = parts.map(() => [])
  const moving = names.filter((name) => transfer.isMovedBy(name))
  for (const name of moving) {
    const sliders = { [name]: 1 }
    const slid = bodyAtSliders(body, sliders)
    const inner = (options.inner ?? []).map((part) => partAtSliders(part, body.rig, sliders))
    const carried = cleared(carrier.mesh, transfer.offsets(slid, inner), body, slid, inner)
    const offsets = new Float32Array(joined.mesh.positions.length)
    for (const [own, vertex] of carrier.vertices.entries()) offsets.set(pointAt(carried, own), vertex * 3)
    for (const { vertex, face, u, v } of carrier.followers)
      for (let axis = 0; axis < 3; axis++)
        offsets[vertex * 3 + axis] = interpolate(carried, carrier.mesh.indices, face, u, v, axis)
    const followed = parts.map((part, index): Part => {
      if (authoredTargets(part).some((target) => target.name === name)) return partAtSliders(part, body.rig, sliders)
      const own = gather(offsets, 3, joined.vertices[index])
      return { ...part, mesh: { ...part.mesh, positions: part.mesh.positions.map((value, i) => value + own[i]) } }
    })
    const refined = (await options.refine?.({ ...garment, parts: followed }, slid, inner))?.parts ?? followed
    for (const [index, part] of parts.entries())
      made[index].push({ name, positions: offsetsBetween(part.mesh.positions, refined[index].mesh.positions) })
  }
  if (moving.length === 0) return garment
  return { ...garment, parts: garment.parts.map((part) => withTargets(part, made[parts.indexOf(part)])) }
}

/** The names of the body's targets that move skin under the cloth, and that the cloth lacks. No gate moves those. */
export async function unfollowedSliders(parts: Part[], body: Body): Promise<string[]> {
  if (!body.mesh.targets?.length || parts.length === 0) return []
  const carrier = await findCarrier(joinMeshes(parts.map(({ mesh }) => mesh)).mesh)
  const transfer = new SliderTransfer(carrier.mesh, body, [])
  const followed = sharedSliders(body, parts)
  return [...new Set(body.mesh.targets.map(({ name }) => name))].filter(
    (name) => !followed.includes(name) && transfer.isMovedBy(name),
  )
}

function authoredTargets({ mesh, extras }: Part): MorphTarget[] {
  const made = (extras?.[SLIDERS_KEY] as { made?: unknown } | undefined)?.made
  return (mesh.targets ?? []).filter(({ name }) => !(Array.isArray(made) && made.includes(name)))
}

function withTargets(part: Part, offered?: MorphTarget[]): Part {
  if (!offered) return part
  const kept = authoredTargets(part)
  const made = offered.filter(({ name }) => !kept.some((target) => target.name === name))
  const marker = { version: SLIDERS_VERSION, made: made.map(({ name }) => name) }
  return {
    ...part,
    mesh: { ...part.mesh, targets: [...kept, ...made] },
    extras: { ...part.extras, [SLIDERS_KEY]: marker },
  }
}

/** The offsets, made longer where smoothing has left the cloth nearer to the skin, or to inner cloth, than it was. */
function cleared(cloth: Mesh, offsets: Float32Array, body: Body, slid: Body, inner: Part[]): Float32Array {
  const solid = solidOf(body.mesh)
  const clearances = new Float32Array(cloth.positions.length / 3).map((_, vertex) => {
    const isMoved = pointAt(offsets, vertex).some((offset) => Math.abs(offset) > LEAST_OFFSET)
    const clearance = solid.distanceToOutside(...pointAt(cloth.positions, vertex), KEPT_CLEARANCE)
    return isMoved ? 0.8 * Math.max(0, clearance) : -Infinity
  })
  const moved = { positions: cloth.positions.map((value, i) => value + offsets[i]), indices: cloth.indices }
  new PushOut(
    moved,
    clearances,
    solidOf(slid.mesh),
    inner.map(({ mesh }) => mesh),
  ).run()
  return moved.positions.map((value, i) => value - cloth.positions[i])
}

function offsetsBetween(from: Float32Array, to: Float32Array): Float32Array {
  const offsets = to.map((value, i) => value - from[i])
  for (let at = 0; at < offsets.length; at += 3)
    if (offsets[at] ** 2 + offsets[at + 1] ** 2 + offsets[at + 2] ** 2 < LEAST_OFFSET ** 2) offsets.fill(0, at, at + 3)
  return offsets
}
