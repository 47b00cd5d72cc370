/**
 * From the exported GLBs into the game. Nothing here is cached: it all rests on the game's files or other garments'.
 * `import` and `verify` see that the work can be done and their gates do it, so that `garment gate` always looks anew.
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
