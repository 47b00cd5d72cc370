import { counted } from '../../../shared/counted'
import type { Garment, Part } from '../../../shared/model'
import { FLAT, REACH } from '../../cloth/bake/reach'
import { fitGarment } from '../../cloth/fit/fit-garment'
import type { Reduced } from '../../cloth/reduce/reduce-cloth'
import { materialsAfter, reduceParts } from '../../cloth/reduce/reduce-parts'
import { splitFolds } from '../../core/geometry/normals'
import type { Stage, StepContext } from '../../project/work/step-context'
import { innerCloth } from '../steps/inner-garments'

export const run: Stage<Garment> = async (context) => {
  const [body, garment] = await Promise.all([context.body(), context.checkpoint('fit')])
  const { config } = context
  const budgets = garment.parts.map(
    ({ name }) => config.parts[name].tris ?? config.expect.budget?.[name]?.tris ?? Infinity,
  )
  const results = await reduceParts(garment.parts, budgets, body.rig, config.bake ? garment.materials : undefined)
  results.forEach(({ reduced }, index) => {
    if (reduced) describe(context, garment.parts[index], reduced, budgets[index])
  })
  if (!results.some(({ reduced }) => reduced)) return garment
  // The cloth is fitted again, since its larger faces may now cut through the body.
  return fitGarment(
    {
      ...garment,
      materials: materialsAfter(results, garment.materials),
      parts: results.map(({ part, reduced }) => (reduced ? { ...part, mesh: splitFolds(part.mesh) } : part)),
    },
    body,
    config.parts,
    await innerCloth(context),
  )
}

function describe({ log, config }: StepContext, { name, mesh }: Part, reduced: Reduced, budget: number): void {
  const { cloth, shellFaces, threadFaces, facesAcrossSeams, lostArea, lostPieces } = reduced
  const after = cloth.indices.length / 3
  log('info', `${name}: ${mesh.indices.length / 3} triangles reduced to ${after}.`)
  if (shellFaces > 0) log('info', `${name}: dropped the inner shell of thick cloth (${shellFaces} triangles).`)
  if (threadFaces > 0) log('info', `${name}: dropped topstitching (${threadFaces} triangles).`)
  if (facesAcrossSeams > 0)
    log('info', `${name}: ${facesAcrossSeams} triangles lie across a UV seam, to meet the budget.`)
  if (after > budget) log('warn', `${name} cannot go below ${after} triangles; ${budget} were asked for.`)
  const missed = lostPieces.filter((metres) => metres > (config.bake ? REACH : FLAT)).length
  if (lostPieces.length > missed)
    log('info', `${name}: dropped ${counted(lostPieces.length - missed, 'small piece')} that lay on other cloth.`)
  if (missed > 0) {
    const fix = config.bake ? 'Give it more.' : 'Give it more, or set "bake": true.'
    log('warn', `${name} lost ${counted(missed, 'piece')} at ${budget} triangles. ${fix}`, 'not_kept')
  }
  if (lostArea > 0) {
    log('warn', `${name} lost about ${Math.ceil(lostArea * 1e4)} cm² of cloth at ${budget} triangles. Give it more.`)
  }
}
