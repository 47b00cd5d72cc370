import type { Garment, Part } from '../../../shared/model'
import { bakedMaterial, readBakedMap, type WantedMap, wantedMaps } from '../../adapters/blender/bake-maps'
import { writeMaterials, writeMesh } from '../../adapters/blender/exchange'
import { inScratchFolder, runScript } from '../../adapters/blender/run-script'
import { bakeLayout } from '../../cloth/bake/atlas'
import { loadSharp } from '../../core/image/load-sharp'
import type { Stage, StepContext } from '../../project/work/step-context'

/** Cloth farther away casts no occlusion, since it will have moved by the next frame. */
const OCCLUSION_METRES = 0.06

const LAYOUTS = {
  kept: 'keeps its UVs',
  packed: 'has UVs that tile, overlap or waste the square, so its panels were packed into an atlas',
  unwrapped: 'has no UVs that can be packed, so it was unwrapped',
}

interface PartBake {
  index: number
  /** With the UVs that are baked to. */
  part: Part
  maps: WantedMap[]
}

/** Bakes each fitted cloth part onto its reduced mesh. A body shell keeps the body's look. */
export const run: Stage<Garment> = async (context) => {
  const [dense, reduced] = await Promise.all([context.checkpoint('fit'), context.checkpoint('reduce')])
  return inScratchFolder(async (folder) => {
    const materials = writeMaterials(folder, reduced.materials)
    const bakes: PartBake[] = []
    for (const [index, part] of reduced.parts.entries()) {
      if (part.kind !== 'cloth') continue
      const startMs = performance.now()
      const { cloth, kind } = await bakeLayout(part.mesh)
      context.log('debug', `Laying out UVs took ${Math.round(performance.now() - startMs)} ms.`)
      context.log('info', `${part.name} ${LAYOUTS[kind]}.`)
      const used = [...new Set(cloth.faceMaterials)].map((material) => reduced.materials[material])
      bakes.push({ index, part: { ...part, mesh: cloth }, maps: wantedMaps(`part${index}`, used, materials) })
    }
    const parts = bakes.map(({ index, part, maps }) => ({
      dense: writeMesh(folder, `dense${index}`, 'dense', dense.parts[index].mesh),
      reduced: writeMesh(folder, `reduced${index}`, 'reduced', part.mesh),
      maps,
    }))
    const job = { materials, parts, occlusionMetres: OCCLUSION_METRES }
    const onLine = progressOf(context, bakes)
    await Promise.all([runScript({ script: 'bake', folder, job, task: 'bake', onLine }, context), loadSharp()])
    return withBakes(context, folder, reduced, bakes)
  })
}

function progressOf(context: StepContext, bakes: PartBake[]): (line: string) => void {
  const total = bakes.flatMap(({ maps }) => maps).length
  let done = 0
  return (line) => line.startsWith('Baked ') && context.progress(++done, total)
}

async function withBakes(context: StepContext, folder: string, reduced: Garment, bakes: PartBake[]): Promise<Garment> {
  const garment = { parts: [...reduced.parts], materials: [...reduced.materials] }
  for (const { index, part, maps } of bakes) {
    const baked = await Promise.all(maps.map((map) => readBakedMap(folder, map, part)))
    for (const [at, { file }] of maps.entries()) await context.write(`bake/${file}`, baked[at].bytes)
    const textures = Object.fromEntries(maps.map(({ key }, at) => [key, baked[at]]))
    const used = [...new Set(part.mesh.faceMaterials)]
    const faceMaterials = part.mesh.faceMaterials.map((material) => garment.materials.length + used.indexOf(material))
    garment.materials.push(...used.map((material) => bakedMaterial(reduced.materials[material], part.name, textures)))
    garment.parts[index] = { ...part, mesh: { ...part.mesh, faceMaterials } }
  }
  return garment
}
