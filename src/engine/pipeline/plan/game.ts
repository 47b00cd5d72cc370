/**
 * The steps from the exported GLBs into the game. None is cached, since each depends on the game's files or other
 * garments'. `import` and `verify` only check that the work can be done. Their gates do it, so that `garment gate`
 * always checks afresh.
 */
import type { StepId } from '../../../shared/events'
import { scriptOf } from '../../adapters/godot/project'
import { loadBuiltin, type StepEntry, type StepTable } from './entry'

function gameStep(id: StepId): StepEntry {
  return { after: ['export'], neverCached: true, load: () => loadBuiltin(id) }
}

function scriptsOf(stage: 'import' | 'verify'): StepEntry['scripts'] {
  return ({ gameDir }) => [gameDir && scriptOf(gameDir, stage)].flatMap((script) => script || [])
}

export const GAME_STEPS: StepTable = {
  register: gameStep('register'),
  g8: gameStep('g8'),
  import: gameStep('import'),
  g7: { ...gameStep('g7'), scripts: scriptsOf('import') },
  verify: gameStep('verify'),
  g6: { ...gameStep('g6'), scripts: scriptsOf('verify') },
}
