import type { Body, Garment } from '../../shared/model'
import { fitGarment } from '../fitting/fit-garment'
import type { StepContext } from '../pipeline/step'
import { reduceParts } from '../reducing/reduce-parts'

const FEWEST_TRIANGLES = 16

/**
 * The skinned garment with `share` of its triangles. Each vertex is one of the garment's and keeps its weights, so all
 * levels move alike. A body shell stays whole, since its edges must meet the body's.
 */
export async function lodOf(
  { config, log }: StepContext,
  garment: Garment,
  body: Body,
  share: number,
): Promise<Garment> {
  const budgets = garment.parts.map(({ kind, mesh }) =>
    kind === 'cloth' ? Math.max(FEWEST_TRIANGLES, Math.round((mesh.indices.length / 3) * share)) : Infinity,
  )
  const results = await reduceParts(garment.parts, budgets, body.rig)
  for (const [index, { part, reduced }] of results.entries()) {
    const triangles = part.mesh.indices.length / 3
    if (triangles > budgets[index])
      log('warn', `The ${share} level of ${part.name} cannot go below ${triangles} triangles.`)
    if (reduced?.lostArea) log('warn', `The ${share} level of ${part.name} has lost some of its cloth.`)
  }
  return fitGarment({ materials: garment.materials, parts: results.map(({ part }) => part) }, body, config.parts)
}
