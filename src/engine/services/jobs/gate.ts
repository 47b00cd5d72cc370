import { resolve } from 'node:path'
import { drapeCheckSchema } from '../../../shared/config/drape-check'
import { InputError } from '../../../shared/errors'
import { type GateId, type GateReport, STAGES } from '../../../shared/reports'
import { STEPS, stepLabel } from '../../../shared/steps'
import type { Job } from '../../core/threads/job'
import { BUILTIN_STEPS, STEP_TABLE } from '../../pipeline/plan/plan'
import { RunLogger } from '../../pipeline/runner/run-logger'
import { StepRunner } from '../../pipeline/runner/step-runner'
import { checkShippedFor } from '../../pipeline/shipped/for-game'
import { readResolved } from '../../project/config/resolve'
import { isFolder } from '../../project/config/workspace'
import { WorkFolder } from '../../project/work/work-folder'

export interface GateRequest {
  gate: GateId
  resolvedPath: string
  workDir: string
  /** Whether to use the built-in gate even if the studio has a script for it. */
  builtin?: boolean
  blender?: string
  /** For G1: the picture to measure. */
  snapshot?: string
}

/** Has one gate look at what a work folder holds, and writes its report there. */
export const runGate: Job<GateRequest, GateReport> = async (request, hooks) => {
  const { gate, resolvedPath, workDir, blender, snapshot } = request
  if (!isFolder(workDir))
    throw new InputError({ file: workDir, message: 'There is no such work folder.', fix: 'Check --work.' })
  const resolution = await readResolved(resolve(resolvedPath), resolve(workDir))
  const { expect, md } = resolution.config
  if (snapshot) expect.drape = { ...drapeCheckSchema.parse(expect.drape ?? {}), snapshot: resolve(snapshot) }
  const table = request.builtin ? { ...STEP_TABLE, [gate]: BUILTIN_STEPS[gate] } : STEP_TABLE
  const logger = new RunLogger(hooks.emit)
  logger.step = gate
  return WorkFolder.open(resolution, { ...hooks, log: logger.log }, async (folder) => {
    const runner = new StepRunner(
      folder,
      table,
      { configPath: resolvedPath, force: true, blender },
      logger,
      resolution.configPath,
    )
    await runner.dropOutputs(gate)
    const skipped = table[gate]?.skip?.(resolution)
    if (skipped)
      throw new InputError({
        file: resolvedPath,
        message: `${stepLabel(gate)} has nothing to check: ${skipped}.`,
        fix: 'Add that block to the config and run the garment.',
      })
    // A folder that other tools filled has no records to check for staleness, and the gate itself says what it lacks.
    const hasOurStages = STAGES.some((stage) => folder.state.steps[stage])
    const needsPictureAlone = gate === 'g1' && (expect.drape?.snapshot ?? md?.snapshot)
    if (hasOurStages && !needsPictureAlone) await runner.requireEarlierStages([gate])
    await checkShippedFor(gate, folder, table)
    const [step] = STEPS.filter(({ id }) => id === gate)
    const { report } = await runner.run(step)
    await folder.save()
    return report as GateReport
  })
}
