/** Finds the .blend checkpoints that a studio's scripts leave in a work folder. */
import { join } from 'node:path'
import type { StepId } from '../../../shared/events'
import { namesIn } from '../../io/files/atomic'
import { BLEND_FILES, isEditable } from '../../project/work/hand-edits'

/**
 * Finds a stage's checkpoint among file names. Those of fit and skin are fixed; a studio numbers the rest as it likes.
 */
export function blendAmong(names: string[], stage: StepId): string | undefined {
  if (isEditable(stage)) return names.find((name) => name === BLEND_FILES[stage])
  return names.findLast((name) => new RegExp(`^\\d+_${stage}d?\\.blend$`).test(name))
}

export function findBlend(workDir: string, stage: StepId): string | undefined {
  const name = blendAmong(namesIn(workDir), stage)
  return name && join(workDir, name)
}
