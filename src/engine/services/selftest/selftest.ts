/** Checks, on this machine, the rules of config resolution that a studio's scripts rely on. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { type Json, type JsonObject, sameJson, valueAt, withValue } from '../../../shared/config/json'
import { inScratchFolder } from '../../adapters/blender/run-script'
import { jsonText } from '../../io/files/stored'
import { composeConfig } from '../../project/config/compose'

export interface SelftestResult {
  rule: string
  /** What `resolved.json` held in place of the right value. Absent if the rule holds. */
  failure?: string
}

const PATH_KEYS = [
  ...['source', 'body', 'parts.Skirt.texture', 'export.out_dir'],
  ...['avatar_fbx', 'zfab', 'texture', 'snapshot', 'presim_snapshot', 'export_dir'].map((key) => `md.${key}`),
]
const RELATIVE = '../some folder/tārtan'

const PARENT = {
  name: 'parent',
  parts: { Skirt: { islands: [0, 1], slot: 'Legs' } },
  expect: { penetration: { max_verts: 3, clips: ['Haka'], frames_per_clip: 5 } },
  qc: { pin: ['clips'], light: { expect: { penetration: { max_verts: 99, frames_per_clip: 4 } } } },
}

/** Resolves configs in a scratch workspace, and holds each `resolved.json` to the rules. */
export function selftest(): Promise<SelftestResult[]> {
  return inScratchFolder(async (workspace) => {
    mkdirSync(join(workspace, 'configs'))
    writeFileSync(join(workspace, 'configs', 'parent.json'), jsonText(PARENT))
    async function resolved(child: JsonObject, qc?: 'deep'): Promise<JsonObject> {
      const configPath = join(workspace, 'configs', 'child.json')
      writeFileSync(configPath, jsonText({ extends: 'parent.json', ...child }))
      return (await composeConfig({ configPath, qc })).resolved
    }
    const withPaths = (path: string): JsonObject =>
      PATH_KEYS.reduce((config, key) => withValue(config, key.split('.'), path), {})
    const absolute = resolve(workspace, RELATIVE)
    const light = await resolved({ parts: { Skirt: { islands: [2] } } })
    const deep = await resolved({}, 'deep')
    const unarmed = await resolved({ expect: null }, 'deep')
    const limit = (key: string): string[] => [`expect.penetration.${key}`]
    return [
      check('A config takes its name from itself, not from its parent', light, ['name'], 'child'),
      check('Objects merge key by key', light, ['parts.Skirt.slot'], 'Legs'),
      check('Lists replace whole', light, ['parts.Skirt.islands'], [2]),
      check('Relative paths start at the workspace', await resolved(withPaths(RELATIVE)), PATH_KEYS, absolute),
      check('Absolute paths stay as written', await resolved(withPaths(absolute)), PATH_KEYS, absolute),
      check('The default QC mode is light', light, ['_resolved.qc_mode.mode'], 'light'),
      check('A QC mode sets how hard the gates look', deep, limit('frames_per_clip'), 8),
      check("A config's own profile comes before the built-in one", light, limit('frames_per_clip'), 4),
      check('A pinned key keeps its value', deep, limit('clips'), ['Haka']),
      check('No profile moves a threshold', light, limit('max_verts'), 3),
      check('No profile switches a gate on', unarmed, ['expect.penetration'], undefined),
    ]
  })
}

function check(rule: string, resolved: JsonObject, keys: string[], expected: Json | undefined): SelftestResult {
  const found = (key: string): Json | undefined => valueAt(resolved, key.split('.'))
  const wrong = keys.find((key) => !sameJson(found(key), expected))
  return { rule, failure: wrong && `${wrong} is ${JSON.stringify(found(wrong))}, not ${JSON.stringify(expected)}.` }
}
