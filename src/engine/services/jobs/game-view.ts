/** What the app's Game panel shows. It only reads. */
import type { GameGate, GameView } from '../../../shared/api/game'
import { toProblem } from '../../../shared/errors'
import type { GarmentRef } from '../../../shared/status'
import { outfitOf } from '../../adapters/godot/neighbours'
import { requireExport, scriptOf } from '../../adapters/godot/project'
import { outsideNote, registrationText } from '../../adapters/godot/registration'
import { captureIdOf, readGameReport } from '../../adapters/godot/shown-frames'
import type { Job } from '../../core/threads/job'
import { type Resolution, resolveConfig } from '../../project/config/resolve'

const GAME_GATES: GameGate[] = ['g8', 'g7', 'g6']

export const gameView: Job<GarmentRef, GameView> = async (ref) => {
  const resolution = await resolveConfig(ref)
  const { gameDir, workDir } = resolution
  const { members } = await outfitOf(resolution)
  const reports: GameView['reports'] = Object.fromEntries(
    GAME_GATES.map((gate) => [gate, readGameReport(workDir, gate)]),
  )
  const hasScript = (stage: 'import' | 'verify'): boolean => Boolean(gameDir && scriptOf(gameDir, stage))
  return {
    ...{ gameDir, reports, set: requireExport(resolution).export.set },
    hasScript: { import: hasScript('import'), verify: hasScript('verify') },
    members: members.map(({ name, configPath }) => ({ name, configPath })),
    registration: registrationOf(resolution),
    captureId: await captureIdOf(workDir, reports.g6),
  }
}

function registrationOf(resolution: Resolution): GameView['registration'] {
  try {
    return { text: registrationText(resolution), note: outsideNote(resolution) }
  } catch (error) {
    return { problem: toProblem(error) }
  }
}
