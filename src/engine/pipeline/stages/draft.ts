import { backendOf, isOurForm } from '../../../shared/config/md'
import { counted } from '../../../shared/counted'
import { describeEdge, type EdgeRef, edgeLength, type Pattern } from '../../../shared/pattern'
import { patternSvg } from '../../../shared/pattern-svg'
import { checkPattern } from '../../cloth/pattern/check-pattern'
import { requireReadable } from '../../io/trust/reach'
import type { Stage, StepContext } from '../../project/work/step-context'
import { readPattern, refuseFaults, unreadKeys } from '../steps/load-pattern'

const DRAWING = 'pattern.svg'
const PLACED = 'presim.png'
/** A seam with one side this much longer than the other shows its gathers. */
const VISIBLE_GATHER = 1.1

/** Checks the pattern and draws it. One with faults is drawn too, with those edges marked. */
export const run: Stage = async (context) => {
  const { md = {} } = context.config
  const backend = backendOf(md)
  context.record('md_backend', backend)
  context.log('info', backend === 'md' ? 'Marvelous Designer does the drape.' : 'The built-in drape is used.')
  if (backend === 'builtin' || isOurForm(md)) {
    const pattern = await readPattern(context)
    for (const warning of unreadKeys(md)) context.log('warn', warning)
    const faults = checkPattern(pattern)
    await context.write(DRAWING, patternSvg(pattern, faults))
    refuseFaults(faults, context)
    describe(pattern, context)
    if (backend === 'builtin' && md.presim_snapshot) await showPlaced(pattern, md.presim_snapshot, context)
  }
  if (backend === 'md') await (await import('../steps/md-stage')).runInMd(context, 'draft')
}

function describe({ panels, seams, notes = [] }: Pattern, { log }: StepContext): void {
  log('info', `${counted(panels.length, 'panel')} and ${counted(seams.length, 'seam')}, drawn in ${DRAWING}.`)
  for (const note of notes) log('info', note)
  const byName = new Map(panels.map(({ name, edges }) => [name, edges]))
  const lengthOf = ({ panel, edge }: EdgeRef): number => edgeLength(byName.get(panel)?.[edge] ?? { points: [] })
  for (const { a, b } of seams) {
    const [short, long] = [a, b].sort((first, second) => lengthOf(first) - lengthOf(second))
    const fullness = lengthOf(long) / lengthOf(short)
    if (fullness < VISIBLE_GATHER) continue
    log('info', `Gathered: ${describeEdge(long)} is ${fullness.toFixed(2)} times as long as ${describeEdge(short)}.`)
  }
}

async function showPlaced(pattern: Pattern, destination: string, context: StepContext): Promise<void> {
  const [{ placedPanels }, { fabricOf, inFabric }, { frontSnapshot }] = await Promise.all([
    import('../../cloth/drape/drape'),
    import('../steps/fabric'),
    import('../../cloth/drape/snapshot'),
  ])
  requireReadable(context.configPath, context.config.md?.texture)
  const panels = inFabric(placedPanels(pattern), await fabricOf(context.config.md ?? {}))
  await context.write(PLACED, await frontSnapshot((await context.body()).mesh, panels))
  await context.place(PLACED, destination)
}
