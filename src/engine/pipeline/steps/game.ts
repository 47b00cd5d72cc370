/** From the exported GLBs into the game. */
import { loadBuiltin, type StepTable } from './entry'

export const GAME_STEPS: StepTable = {
  register: {
    after: ['export'],
    settings: ({ config, gameDir }) => [config.catalog, gameDir],
    load: () => loadBuiltin('register'),
  },
  import: { after: ['export'], neverCached: true, load: () => loadBuiltin('import') },
  verify: {
    after: ['export'],
    neverCached: true,
    settings: ({ config }) => config.verify,
    load: () => loadBuiltin('verify'),
  },
}
