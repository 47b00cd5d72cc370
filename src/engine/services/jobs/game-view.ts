/** What the app's Game panel shows. It only reads. */
import type { GameGate, GameView } from '../../../shared/api/game'
import { toProblem } from '../../../shared/errors'
import type { GarmentRef } from '../../../shared/status'
import { addonStatus } from '../../adapters/godot/addon'
import { chooseCamera } from '../../adapters/godot/choose-camera'
import { outfitOf } from '../../adapters/godot/neighbours'
import { requireExport, scriptOf } from '../../adapters/godot/project'
import { registrationOf } from '../../adapters/godot/registration'
import { captureIdOf, readGameReport } from '../../adapters/godot/shown-frames'
import { readUnblessed } from '../../adapters/godot/unblessed'
import type { Job } from '../../core/threads/job'
import { isGodotProject } from '../../project/config/game-dir'
import { type Resolution, resolveConfig } from '../../project/config/resolve'

const GAME_GATES: GameGate[] = ['g8', 'g7', 'g6']

export const gameView: Job<GarmentRef, GameView> = async (ref) => {
  const resolution = await resolveConfig(ref)
  const { gameDir, workDir } = resolution
  const { members } = await outfitOf(resolution)
  const reports: GameView['reports'] = Object.fromEntries(
    GAME_GATES.map((gate) => [gate, readGameReport(workDir, gate)]),
  )
  const unblessed = await readUnblessed(workDir)
  if (unblessed) reports.g6 = unblessed
  const camera = gameDir ? await chooseCamera(gameDir) : undefined
  return {
    ...{ gameDir, reports, set: requireExport(resolution).export.set },
    hasImportScript: Boolean(gameDir && scriptOf(gameDir, 'import')),
    camera: camera && { kind: camera.kind, why: camera.why },
    addon: gameDir && isGodotProject(gameDir) ? addonStatus(gameDir) : undefined,
    isUnjudged: unblessed !== undefined,
    members: members.map(({ name, configPath }) => ({ name, configPath })),
    registration: shownRegistration(resolution),
    captureId: await captureIdOf(workDir, reports.g6),
  }
}

function shownRegistration(resolution: Resolution): GameView['registration'] {
  try {
    const { text, note, guesses } = registrationOf(resolution)
    return { text, note, guesses }
  } catch (error) {
    return { problem: toProblem(error) }
  }
}
