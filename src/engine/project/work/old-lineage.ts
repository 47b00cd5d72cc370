/**
 * Versions before 0.3.0 noted what a checkpoint was made from as one hash. This file works that hash out as they did,
 * so its keys, their order and their defaults must never follow the schema.
 */
import { join, resolve } from 'node:path'
import type { EditableStage } from '../../../shared/blender'
import { asList } from '../../../shared/config/fields'
import { isObject, type JsonObject, keysAt, valueAt, withoutNulls, withValue } from '../../../shared/config/json'
import type { StageId } from '../../../shared/reports'
import { namesIn } from '../../io/files/atomic'
import { hashContent } from '../../io/files/content-hash'
import { markFile } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { portableJson, portablePath } from '../../io/files/portable-path'
import type { Resolution } from '../config/resolve'
import type { Engine } from '../config/workspace'
import type { Lineage } from './hand-edits'
import { pointerTo, RESOLVED, storedSetting } from './settings-read'
import type { SettingsRead, StepRecords } from './work-state'

const PART = {
  ...{ type: 'cloth', islands: undefined, groups: undefined, slot: 'Body', texture: undefined, tris: undefined },
  ...{ offset_mm: 4, layer: 0, weights: 'auto', exclude_bones: [], lock: [], band_z: undefined },
}
const SKIN = { repair: true, anim_pack: [], repair_clips: ['Idle', 'Walk', 'Dance'], max_shift_mm: 15 }
const UNREAD_BY_SCRIPTS = [
  ...['_resolved', 'qc', 'gate_stop', 'verify', 'gates', 'catalog'].map((key) => [key]),
  ...['penetration', 'islands', 'bands', 'drape'].map((key) => ['expect', key]),
]

interface OldRules {
  /** What each stage added to the hash. */
  settings(stage: StageId): unknown
  /** The files of the edited stage itself. */
  files: string[]
  /** The same settings as today's lineage holds them. */
  read: SettingsRead
}

interface OldCheckpoint {
  resolution: Resolution
  records: StepRecords
  stage: EditableStage
  hash: unknown
  /** Where a file of the old work folder is now. */
  place(path: string): string
}

/**
 * Converts an old lineage. The result is empty unless the inputs still match the old hash, so that the artist is asked.
 */
export async function convertLineage({ resolution, records, stage, hash, place }: OldCheckpoint): Promise<Lineage> {
  const { config, engine, workspace } = resolution
  const rules = OLD_RULES[engine](resolution, stage)
  const later: StageId[] = stage === 'skin' ? ['skin', ...(config.bake ? ['bake' as const] : []), 'reduce'] : []
  const earlier = [...later, 'fit' as const, 'prepare' as const, 'census' as const].slice(1)
  const own = await Promise.all(rules.files.map(markFile))
  const facts = [stage, ...earlier].map((id) => [
    id,
    rules.settings(id),
    (id === stage ? own : Object.values(records[id]?.inputs ?? {})).map(({ sha256 }) => sha256),
  ])
  if (hash !== undefined && hash !== hashBytes(portableJson(workspace, [engine, facts]))) return {}
  const lineage: Lineage = {}
  for (const id of [stage, ...earlier]) {
    const inputs =
      id === stage ? rules.files.map((path, at) => [path, own[at]] as const) : Object.entries(records[id]?.inputs ?? {})
    const files: Record<string, string | null> = {}
    for (const [name, { sha256 }] of inputs) {
      const path = place(resolve(workspace, name))
      files[portablePath(workspace, path)] = (await markFile(path)).sha256 === sha256 ? await hashContent(path) : sha256
    }
    lineage[id] = { settings: id === stage ? { ...rules.read, [pointerTo([RESOLVED, 'engine'])]: engine } : {}, files }
  }
  return lineage
}

const OLD_RULES: Record<Engine, (resolution: Resolution, stage: EditableStage) => OldRules> = {
  builtin({ config, resolved, workspace }, stage) {
    const written = withoutNulls(resolved)
    const parts = keysAt(config, ['parts']).map((name) => {
      const part = { ...PART, ...(valueAt(written, ['parts', name]) as JsonObject), lock: config.parts[name].lock }
      return [name, part] as const
    })
    const skin = { ...SKIN, ...(written.skin as JsonObject) }
    const settings: Partial<Record<StageId, unknown>> = {
      prepare: [
        config.align,
        config.refit,
        parts.map(([name, { offset_mm, tris, weights, exclude_bones, lock, ...keys }]) => [name, keys]),
      ],
      fit: parts.map(([name, part]) => [name, part.offset_mm]),
      reduce: parts.map(([name, part]) => part.tris ?? config.expect.budget?.[name]?.tris),
      skin: [skin, Object.fromEntries(parts), config.expect.penetration?.clip_aliases ?? {}],
    }
    const isSkin = stage === 'skin'
    const partKeys = Object.keys(PART).filter((key) => isSkin || !/^(tris|weights|exclude_bones|lock)$/.test(key))
    const paths = [
      ...['source', 'body', 'align', 'refit'].map((key) => [key]),
      ...parts.flatMap(([name]) => partKeys.map((key) => ['parts', name, key])),
      ...(isSkin ? parts.map(([name]) => ['expect', 'budget', name, 'tris']) : []),
      ...(isSkin ? [...Object.keys(SKIN).map((key) => ['skin', key]), ['expect', 'penetration', 'clip_aliases']] : []),
    ]
    return {
      settings: (id) => settings[id],
      files: isSkin && skin.repair ? asList(config.skin.anim_pack) : [],
      read: Object.fromEntries(paths.flatMap((path) => everyValue(workspace, path, valueAt(config, path)))),
    }
  },

  studio({ config, resolved, workspace }, stage) {
    const settings = UNREAD_BY_SCRIPTS.reduce((rest, key) => withValue(rest, key, undefined), resolved)
    const scripts = namesIn(workspace).filter((name) => /^[^.].*\.py$/i.test(name))
    const packs = stage === 'skin' && config.skin.repair ? asList(config.skin.anim_pack) : []
    return {
      settings: () => settings,
      files: [...scripts.map((name) => join(workspace, name)), ...packs, config.body],
      read: Object.fromEntries(everyValue(workspace, [RESOLVED, 'script', 'config'], settings)),
    }
  },
}

function everyValue(workspace: string, path: string[], value: unknown): [string, SettingsRead[string]][] {
  const inside = Object.entries(isObject(value) ? value : {})
  return [
    [pointerTo(path), storedSetting(workspace, value, true)],
    ...inside.flatMap(([key, child]) => everyValue(workspace, [...path, key], child)),
  ]
}
