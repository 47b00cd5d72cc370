import type { Cloth, Garment, Part } from '../../../shared/model'
import {
  bakedMaterial,
  lostInBake,
  needsFirstUvs,
  readBakedMap,
  type WantedMap,
  wantedMaps,
} from '../../adapters/blender/bake-maps'
import { writeMaterials, writeMesh } from '../../adapters/blender/exchange'
import { inScratchFolder, runScript } from '../../adapters/blender/run-script'
import { bakeLayout } from '../../cloth/bake/atlas'
import { isUvSet, mapAttributes } from '../../core/geometry/attributes'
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
  /** The UV set that has the part's first UVs, for the textures that are not baked. */
  oldUvs: number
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
      const used = [...new Set(part.mesh.faceMaterials)].map((material) => reduced.materials[material])
      for (const message of used.flatMap(lostInBake)) context.log('warn', message, 'not_kept')
      const spareSet = used.some(needsFirstUvs) ? Object.keys(part.mesh.attributes ?? {}).filter(isUvSet).length + 1 : 0
      const { cloth, kind } = await bakeLayout(readyToBake(part.mesh, spareSet))
      context.log('debug', `Laying out UVs took ${Math.round(performance.now() - startMs)} ms.`)
      context.log('info', `${part.name} ${LAYOUTS[kind]}.`)
      bakes.push({
        index,
        part: { ...part, mesh: cloth },
        maps: wantedMaps(`part${index}`, used, materials),
        oldUvs: spareSet,
      })
    }
    const parts = bakes.map(({ index, part, maps }) => ({
      dense: writeMesh(folder, `dense${index}`, 'dense', dense.parts[index].mesh, { materials: reduced.materials }),
      reduced: writeMesh(folder, `reduced${index}`, 'reduced', part.mesh),
      maps,
    }))
    const job = { materials, parts, occlusionMetres: OCCLUSION_METRES }
    const onLine = progressOf(context, bakes)
    await Promise.all([runScript({ script: 'bake', folder, job, task: 'bake', onLine }, context), loadSharp()])
    return withBakes(context, folder, reduced, bakes)
  })
}

/** Blender bakes against MikkTSpace tangents, so authored ones go. The first UVs are copied to `spareSet`, unless it is 0. */
function readyToBake(cloth: Cloth, spareSet: number): Cloth {
  const attributes = mapAttributes(cloth.attributes, ({ values }, name) => (name === 'TANGENT' ? undefined : values))
  if (!spareSet) return { ...cloth, attributes }
  return { ...cloth, attributes: { ...attributes, [`TEXCOORD_${spareSet}`]: { size: 2, values: cloth.uvs } } }
}

function progressOf(context: StepContext, bakes: PartBake[]): (line: string) => void {
  const total = bakes.flatMap(({ maps }) => maps).length
  let done = 0
  return (line) => line.startsWith('Baked ') && context.progress(++done, total)
}

async function withBakes(context: StepContext, folder: string, reduced: Garment, bakes: PartBake[]): Promise<Garment> {
  const garment = { parts: [...reduced.parts], materials: [...reduced.materials] }
  for (const { index, part, maps, oldUvs } of bakes) {
    const baked = await Promise.all(maps.map((map) => readBakedMap(folder, map, part)))
    for (const [at, { file }] of maps.entries()) await context.write(`bake/${file}`, baked[at].bytes)
    const textures = Object.fromEntries(maps.map(({ key }, at) => [key, baked[at]]))
    const used = [...new Set(part.mesh.faceMaterials)]
    const faceMaterials = part.mesh.faceMaterials.map((material) => garment.materials.length + used.indexOf(material))
    garment.materials.push(
      ...used.map((material) => bakedMaterial(reduced.materials[material], part.name, textures, oldUvs)),
    )
    garment.parts[index] = { ...part, mesh: { ...part.mesh, faceMaterials } }
  }
  return garment
}
