import { resolve } from 'node:path'
import { InputError } from '../../shared/errors'
import type { GateId, GateReport } from '../../shared/reports'
import { STEPS, stepLabel } from '../../shared/steps'
import { readResolved } from '../config/resolve'
import { isFolder } from '../config/workspace'
import type { Job } from '../pipeline/job'
import { STEP_TABLE } from '../pipeline/plan'
import { RunVoice } from '../pipeline/run-voice'
import { StepRunner } from '../pipeline/step-runner'
import { WorkFolder } from '../pipeline/work-folder'

export interface GateRequest {
  gate: GateId
  resolvedPath: string
  workDir: string
}

/** Has one gate look at what a work folder holds, and writes its report there. */
export const job: Job<GateRequest, GateReport> = async ({ gate, resolvedPath, workDir }, hooks) => {
  if (!isFolder(workDir))
    throw new InputError({ file: workDir, message: 'There is no such work folder.', fix: 'Check --work.' })
  const resolution = await readResolved(resolve(resolvedPath), resolve(workDir))
  const voice = new RunVoice(hooks.emit)
  voice.step = gate
  return WorkFolder.open(resolution, { ...hooks, log: voice.log }, async (folder) => {
    const runner = new StepRunner(folder, STEP_TABLE, { configPath: resolvedPath, force: true }, voice)
    await runner.dropOutputs(gate)
    const skipped = STEP_TABLE[gate]?.skip?.(resolution)
    if (skipped)
      throw new InputError({
        file: resolvedPath,
        message: `${stepLabel(gate)} has nothing to check: ${skipped}.`,
        fix: 'Add that block to the config and run the garment.',
      })
    // In a folder that other tools filled there is nothing to compare, and the gate says what it lacks.
    if (Object.keys(folder.state.steps).some((id) => id !== gate)) await runner.requireEarlierStages([gate])
    const [step] = STEPS.filter(({ id }) => id === gate)
    const { report } = await runner.run(step)
    await folder.save()
    return report as GateReport
  })
}
