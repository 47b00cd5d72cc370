import type { Garment } from '../../../shared/model'
import { type BakedSlot, bakeSlot } from '../../cloth/bake/bake-slot'
import { startHelpers } from '../../core/threads/helpers'
import type { Stage, StepContext } from '../../project/work/step-context'

const LAYOUTS = {
  kept: 'on its own UVs',
  packed: 'with its panels packed into an atlas',
  unwrapped: 'with new UVs',
}

/** Bakes the fitted cloth of each slot onto its reduced cloth. A body shell keeps the body's look. */
export const run: Stage<Garment> = async (context) => {
  startHelpers()
  const [dense, reduced] = await Promise.all([context.checkpoint('fit'), context.checkpoint('reduce')])
  const options = { size: context.config.bake_maps?.size, bakesWeaves: context.config.bake_maps?.weave === 'bake' }
  const garment = { ...reduced, parts: [...reduced.parts] }
  const cloth = [...reduced.parts.keys()].filter((index) => reduced.parts[index].kind === 'cloth')
  for (const slot of new Set(cloth.map((index) => reduced.parts[index].slot))) {
    const members = cloth.filter((index) => reduced.parts[index].slot === slot)
    const meshesOf = ({ parts }: Garment) => members.map((index) => parts[index].mesh)
    const given = { name: slot, dense: meshesOf(dense), reduced: meshesOf(reduced), materials: garment.materials }
    const baked = await bakeSlot(given, options, (done, total) => {
      context.signal.throwIfAborted()
      context.progress(done, total)
    })
    garment.materials = baked.materials
    for (const [at, index] of members.entries())
      garment.parts[index] = { ...reduced.parts[index], mesh: baked.meshes[at] }
    for (const { name, bytes } of baked.atlas?.maps ?? []) await context.write(`bake/${name}.png`, bytes)
    describe(context, slot, baked)
  }
  return garment
}

function describe({ log }: StepContext, slot: string, { atlas, kept, notKept }: BakedSlot): void {
  if (atlas) log('info', `${slot}: ${atlas.maps.length} maps of up to ${atlas.side} pixels, ${LAYOUTS[atlas.kind]}.`)
  for (const { name, reason } of kept) log('info', `${slot}: the material ${name} is not baked, because ${reason}.`)
  for (const message of notKept) log('warn', message, 'not_kept')
}
