import { basename, join } from 'node:path'
import type { Choices } from '../../../shared/api/editor'
import { ALL_CLIPS } from '../../../shared/config/fields'
import { fileNameFault } from '../../../shared/config/file-name'
import { isObject, type Json, type JsonObject, valueAt } from '../../../shared/config/json'
import { QC_PROFILES } from '../../../shared/config/qc'
import { entriesOf } from '../../../shared/config/shape'
import { resolveClipName } from '../../core/names/clip-names'
import { namesIn } from '../../io/files/atomic'
import { expandPackFolders } from '../../io/files/pack-folders'
import { portablePath } from '../../io/files/portable-path'
import { openClipPack } from '../../io/gltf/clip-pack'
import { composeConfig, type ResolveRequest } from '../../project/config/compose'
import { findConfigsFolder, findWorkspace } from '../../project/config/workspace'
import { readCensus } from '../../project/work/read-census'
import { listConfigs } from '../../project/workspace/list-configs'

/** The parents, packs, clips and islands that a config could name. Parents are offered even while it is broken. */
export async function choicesFor(request: ResolveRequest): Promise<Choices> {
  const workspace = findWorkspace(request.configPath, request.workspace)
  const folder = findConfigsFolder(request.configPath, workspace)
  const others = (await listConfigs(workspace)).filter((path) => path !== request.configPath)
  const configs = others.map((path) => portablePath(folder, path))
  const packs = namesIn(join(workspace, 'anim')).flatMap((name) => (/\.glb$/i.test(name) ? `anim/${name}` : []))
  const composed = await composeConfig({ ...request, qc: 'deep' }).catch(() => undefined)
  if (!composed) return { configs, packs, clips: [], clipMatches: [] }
  const clips = await readClips(composed.resolved)
  const name = String(composed.resolved.name)
  const census = fileNameFault(name) ? undefined : readCensus(join(workspace, 'work', name))
  return { configs, packs, clips, clipMatches: matchClips(composed.authored, clips), census }
}

const textsOf = (value: Json): string[] => [value].flat().filter((item) => typeof item === 'string')

/** Lists the packs' clips. A pack that cannot be opened is skipped, and a run reports what is wrong with it. */
async function readClips(resolved: JsonObject): Promise<Choices['clips']> {
  const paths = [...entriesOf(resolved)].flatMap(({ shape, value }) => (shape?.path === 'pack' ? textsOf(value) : []))
  const clips: Choices['clips'] = []
  for (const path of new Set(expandPackFolders(paths))) {
    const pack = await openClipPack(path).catch(() => undefined)
    for (const name of pack?.names ?? []) clips.push({ name, pack: basename(path) })
  }
  return clips
}

function matchClips(authored: JsonObject, clips: Choices['clips']): Choices['clipMatches'] {
  const given = valueAt(authored, ['expect', 'penetration', 'clip_aliases'])
  const pairs = Object.entries(isObject(given) ? given : {})
  const aliases = Object.fromEntries(pairs.map(([alias, clip]) => [alias, String(clip)]))
  const named = [...entriesOf(authored)].filter(({ path }) => /(?<!skip_)clips$/.test(String(path.at(-1))))
  const standard = QC_PROFILES['expect.penetration.clips'].deep
  const names = new Set([...standard, ...Object.keys(aliases), ...named.flatMap(({ value }) => textsOf(value))])
  names.delete(ALL_CLIPS)
  const available = clips.map(({ name }) => name)
  return [...names].map((wanted) => ({ wanted, clip: resolveClipName(wanted, available, aliases) ?? null }))
}
