/** From a sewing pattern to a draped mesh. */
import { loadBuiltin, type StepTable } from './entry'

export const PATTERN_STEPS: StepTable = {
  g1: {
    after: ['drape'],
    neverCached: true,
    settings: ({ config }) => [config.expect.bands, config.expect.drape],
    skip: ({ config }) => (config.expect.bands ? undefined : 'the config has no expect.bands'),
    load: () => loadBuiltin('g1'),
  },
}
