import { backendOf, DEFAULT_PARTICLE_MM } from '../../../shared/config/md'
import { counted } from '../../../shared/counted'
import { InputError } from '../../../shared/errors'
import { drape } from '../../cloth/drape/drape'
import { frontSnapshot } from '../../cloth/drape/snapshot'
import { measuresOf } from '../../cloth/pattern/measure'
import { meshFiles } from '../../cloth/pattern/mesh-files'
import { solidOf } from '../../core/geometry/solid'
import { requireReadable } from '../../io/trust/reach'
import { DRAPE_FOLDER, DRAPE_SNAPSHOT, DRAPE_STEM } from '../../project/work/published'
import type { Stage, StepContext } from '../../project/work/step-context'
import { fabricOf, inFabric, printedFabric } from '../steps/fabric'
import { loadPattern, patternFile } from '../steps/load-pattern'

/** Sews the pattern on the body and lets it hang. */
export const run: Stage = async (context) => {
  if (backendOf(context.config.md) === 'builtin') return drapeBuiltin(context)
  await (await import('../steps/md-stage')).runInMd(context, 'drape')
}

async function drapeBuiltin(context: StepContext): Promise<void> {
  const { config, signal } = context
  const { md = {} } = config
  requireReadable(context.configPath, md.texture)
  const [pattern, body, fabric] = [await loadPattern(context), await context.body(), await fabricOf(md)]
  const wearer = { solid: solidOf(body.mesh), measures: measuresOf(body, config.body) }
  const spacing = (md.particle_mm ?? DEFAULT_PARTICLE_MM) / 1000
  const draped = await drape(pattern, wearer, spacing, { signal, watch: context.progress }).catch((error) => {
    throw error instanceof InputError ? new InputError({ file: patternFile(context), ...error.problem }) : error
  })
  const garment = inFabric(draped, await printedFabric(pattern, md, fabric))
  context.log('info', `${counted(garment.indices.length / 3, 'triangle')} draped, with every seam shut.`)
  // The snapshot uses the plain fabric, because G1 could mistake a flax-coloured print for skin.
  await context.write(DRAPE_SNAPSHOT, await frontSnapshot(body.mesh, { ...garment, materials: [fabric] }))
  if (md.snapshot) await context.place(DRAPE_SNAPSHOT, md.snapshot)
  // The drape is written in millimetres, as Marvelous Designer exports it, so that one `align` serves both.
  const positions = garment.positions.map((metres) => metres * 1000)
  for (const [name, bytes] of meshFiles({ ...garment, positions }, DRAPE_STEM))
    await context.write(`${DRAPE_FOLDER}/${name}`, bytes)
}
