/** From a sewing pattern to a draped mesh. */
import { backendOf } from '../../../shared/config/md'
import type { StageId } from '../../../shared/reports'
import { mdScripts } from '../../adapters/md/studio-tools'
import { loadBuiltin, type StepEntry, type StepTable } from './entry'

/**
 * Makes a pattern stage's entry. The built-in drape is repeatable, so it is cached; Marvelous Designer's scene cannot
 * be known from files.
 */
function stage(id: StageId, after: StageId[]): StepEntry {
  return {
    after,
    skip: ({ config }) => (config.md ? undefined : 'the config has no md block'),
    neverCached: ({ config }) => backendOf(config.md) === 'md',
    scripts: ({ config, workspace }) => mdScripts(workspace, config.md),
    load: () => loadBuiltin(id),
  }
}

export const PATTERN_STEPS: StepTable = {
  draft: stage('draft', []),
  drape: stage('drape', ['draft']),
  g1: {
    after: ['drape'],
    neverCached: true,
    draws: true,
    skip: ({ config }) => (config.expect.bands ? undefined : 'the config has no expect.bands'),
    load: () => loadBuiltin('g1'),
  },
  publish: stage('publish', ['drape']),
}
