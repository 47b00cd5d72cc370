import type { Body, Garment, Part } from '../../../shared/model'
import { fitGarment } from '../../cloth/fit/fit-garment'
import { materialsAfter, reduceParts } from '../../cloth/reduce/reduce-parts'
import { repairPositions } from '../../cloth/repair/skin-garment'
import type { StepContext } from '../../project/work/step-context'
import { followSliders } from './follow-sliders'
import { innerCloth } from './inner-garments'
import { repairSettings, rulesByPart } from './skin-settings'

const FEWEST_TRIANGLES = 16

/**
 * Builds the skinned garment at each of `export.lods`. Large faces cut through a bent body, so each level gets its own
 * repair and corrective shapes, if the garment has them.
 */
export async function levelsOf(context: StepContext, garment: Garment, body: Body): Promise<Garment[]> {
  const { config, signal } = context
  const shares = config.export?.lods ?? []
  const repair = config.skin.repair ? await repairSettings(context, body) : undefined
  const inner = await innerCloth(context)
  const levels: Garment[] = []
  for (const share of shares) {
    signal.throwIfAborted()
    const reduced = await reducedTo(context, garment, body, inner, share)
    const repaired = repair ? await repairPositions(reduced, body, rulesByPart(context, body), repair, inner) : reduced
    const level = await followSliders(context, repaired, body, repair)
    const isShaped = garment.parts.some(({ driver }) => driver)
    levels.push(isShaped ? await (await import('./fit-correctives')).fitCorrectives(context, level, body) : level)
  }
  return levels
}

/**
 * Reduces the garment to a share of its triangles. Each vertex is one of the garment's and keeps its weights, so all
 * levels move alike. A body shell stays whole, since its edges must meet the body's.
 */
async function reducedTo(
  { config, log }: StepContext,
  garment: Garment,
  body: Body,
  inner: Part[],
  share: number,
): Promise<Garment> {
  const budgets = garment.parts.map(({ kind, mesh }) =>
    kind === 'cloth' ? Math.max(FEWEST_TRIANGLES, Math.round((mesh.indices.length / 3) * share)) : Infinity,
  )
  const results = await reduceParts(garment.parts, budgets, garment.rig ?? body.rig)
  for (const [index, { part, reduced }] of results.entries()) {
    const triangles = part.mesh.indices.length / 3
    if (triangles > budgets[index])
      log('warn', `The ${share} level of detail of ${part.name} cannot go below ${triangles} triangles.`)
    if (reduced?.lostArea) log('warn', `The ${share} level of detail of ${part.name} has lost some of its cloth.`)
  }
  return fitGarment(
    { materials: materialsAfter(results, garment.materials), parts: results.map(({ part }) => part) },
    body,
    config.parts,
    inner,
  )
}
