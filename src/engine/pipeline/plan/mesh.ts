/** From a garment's mesh to its GLBs. No stage reads a threshold or a key that a QC profile sets. */
import { asList } from '../../../shared/config/fields'
import type { PartConfig } from '../../../shared/config/parts'
import type { Config } from '../../../shared/config/schema'
import type { Resolution } from '../../project/config/resolve'
import { sourceOf } from '../../project/work/published'
import { loadBuiltin, type StepTable } from './entry'

/** The named keys of each part, in the config's order. */
function ofParts({ parts }: Config, ...keys: (keyof PartConfig)[]): unknown[] {
  return Object.entries(parts).map(([name, part]) => [name, ...keys.map((key) => part[key])])
}

/** Each part without the keys that only later stages read. A key that is new to this table reruns them all. */
function preparedParts({ parts }: Config): unknown[] {
  return Object.entries(parts).map(([name, { offset_mm, tris, weights, exclude_bones, lock, ...keys }]) => [name, keys])
}

/** The keys of `expect.penetration` that the rest pose is held to. */
function restLimits({ config }: Resolution): unknown {
  if (!config.expect.penetration) return undefined
  const { clips, frames_per_clip, anim_pack, clip_aliases, pose_source, max_render_frames, ...limits } =
    config.expect.penetration
  return [limits, max_render_frames > 0]
}

function withoutPenetration({ config }: Resolution): string | undefined {
  return config.expect.penetration ? undefined : 'the config has no expect.penetration'
}

export const MESH_STEPS: StepTable = {
  census: {
    after: [],
    draws: true,
    files: (resolution) => [sourceOf(resolution)],
    load: () => loadBuiltin('census'),
  },
  // Never skipped: it checks the parts' island numbers even without `expect.islands`.
  g2: {
    after: ['census'],
    settings: ({ config }) => [config.expect.islands, ofParts(config, 'type', 'islands', 'groups')],
    load: () => loadBuiltin('g2'),
  },
  prepare: {
    after: ['census'],
    settings: ({ config }) => [config.align, config.refit, preparedParts(config)],
    files: ({ config }) => [config.refit?.from_body, ...Object.values(config.parts).map((part) => part.texture)],
    load: () => loadBuiltin('prepare'),
  },
  fit: { after: ['prepare'], settings: ({ config }) => ofParts(config, 'offset_mm'), load: () => loadBuiltin('fit') },
  g3: { after: ['fit'], settings: restLimits, skip: withoutPenetration, load: () => loadBuiltin('g3') },
  reduce: {
    after: ['fit'],
    settings: ({ config }) =>
      Object.entries(config.parts).map(([name, part]) => part.tris ?? config.expect.budget?.[name]?.tris),
    load: () => loadBuiltin('reduce'),
  },
  budget: {
    after: ['fit', 'reduce'],
    settings: ({ config }) => config.expect.budget,
    skip: ({ config }) => (config.expect.budget ? undefined : 'the config has no expect.budget'),
    load: () => loadBuiltin('budget'),
  },
  bake: {
    after: ['reduce'],
    skip: ({ config }) => (config.bake ? undefined : 'the config does not set "bake": true'),
    load: () => loadBuiltin('bake'),
  },
  skin: {
    after: ['bake'],
    settings: ({ config }) => [config.skin, config.parts, config.expect.penetration?.clip_aliases ?? {}],
    files: ({ config }) => (config.skin.repair ? asList(config.skin.anim_pack) : []),
    load: () => loadBuiltin('skin'),
  },
  g5: {
    after: ['skin'],
    settings: ({ config }) => config.expect.penetration,
    files: ({ config }) => asList(config.expect.penetration?.anim_pack),
    skip: withoutPenetration,
    load: () => loadBuiltin('g5'),
  },
  export: {
    after: ['skin'],
    settings: ({ config }) => [config.name, config.export],
    load: () => loadBuiltin('export'),
  },
}
