import type { Resolution } from '../../project/config/resolve'
import { backendFor } from './backend'
import { loadBuiltin, type StepTable } from './entry'

function withoutPenetration({ config }: Resolution): string | undefined {
  return config.expect.penetration ? undefined : 'the config has no expect.penetration'
}

function withoutShapes(resolution: Resolution): string | undefined {
  if (!resolution.config.skin.correctives) return 'skin.correctives is off'
  return backendFor(resolution).runsScripts ? 'only the built-in engine fits corrective shapes' : undefined
}

function withoutLikeness(resolution: Resolution): string | undefined {
  if (!resolution.config.expect.likeness) return 'the config has no expect.likeness'
  return backendFor(resolution).runsScripts ? 'only the built-in engine keeps the stages that it compares' : undefined
}

function withoutLevels(resolution: Resolution): string | undefined {
  const hasLevels = !backendFor(resolution).runsScripts && resolution.config.export?.lods?.length
  return hasLevels ? withoutPenetration(resolution) : 'no levels of detail are exported'
}

export const MESH_STEPS: StepTable = {
  census: { after: [], draws: true, load: () => loadBuiltin('census') },
  // G2 is never skipped, since it checks the parts' island numbers even without `expect.islands`.
  g2: { after: ['census'], load: () => loadBuiltin('g2') },
  prepare: { after: ['census'], load: () => loadBuiltin('prepare') },
  fit: { after: ['prepare'], load: () => loadBuiltin('fit') },
  g3: { after: ['fit'], draws: true, skip: withoutPenetration, load: () => loadBuiltin('g3') },
  reduce: { after: ['fit'], load: () => loadBuiltin('reduce') },
  budget: {
    after: ['fit', 'reduce'],
    skip: ({ config }) => (config.expect.budget ? undefined : 'the config has no expect.budget'),
    load: () => loadBuiltin('budget'),
  },
  bake: {
    after: ['reduce'],
    skip: ({ config }) => (config.bake ? undefined : 'the config does not set "bake": true'),
    load: () => loadBuiltin('bake'),
  },
  likeness: {
    after: ['prepare', 'fit', 'bake'],
    draws: true,
    skip: withoutLikeness,
    load: () => loadBuiltin('likeness'),
  },
  skin: { after: ['bake'], load: () => loadBuiltin('skin') },
  unshaped: {
    after: ['skin'],
    skip: (resolution) =>
      withoutShapes(resolution) ??
      withoutPenetration(resolution) ??
      (resolution.qcMode.mode === 'deep' ? 'it is for light QC' : undefined),
    load: () => loadBuiltin('unshaped'),
  },
  correctives: { after: ['skin'], skip: withoutShapes, load: () => loadBuiltin('correctives') },
  g5: { after: ['correctives'], skip: withoutPenetration, load: () => loadBuiltin('g5') },
  export: { after: ['correctives'], load: () => loadBuiltin('export') },
  lods: { after: ['export'], skip: withoutLevels, load: () => loadBuiltin('lods') },
}
