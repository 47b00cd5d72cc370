/** Turns a chain of files into `resolved.json`, collecting faults without stopping, so that forms can show them all. */

import { resolve } from 'node:path'
import { asList } from '../../../shared/config/fields'
import type { Finding } from '../../../shared/config/finding'
import { formatPath, isObject, type JsonObject, valueAt, withoutNulls, withValue } from '../../../shared/config/json'
import { QC_PROFILES, type QcModeRecord } from '../../../shared/config/qc'
import type { Config } from '../../../shared/config/schema'
import { withHidingClips } from '../../cloth/hidden-skin/hiding-clips'
import { expandPackFolders } from '../../io/files/pack-folders'
import { type ConfigFile, locate, mergeChain, readChain } from './chain'
import { mangledPaths, unsafeNames } from './check-keys'
import { CONFIG_RULES } from './engine-rules'
import { findGameDir, findPacks, type GameSearch } from './game-dir'
import { absolutePaths } from './paths'
import { applyQcMode, type QcRequest } from './qc-mode'
import { wearOverFindings } from './wear-over'
import { defaultEngine, type Engine, findWorkspace } from './workspace'

export const RESOLVED_FORMAT = 1
const MOST_FINDINGS = 50
const GATE_PACKS = ['expect', 'penetration', 'anim_pack']

export interface ResolveRequest extends QcRequest, Pick<GameSearch, 'gamesBeside'> {
  configPath: string
  workspace?: string
  gameDir?: string
  /** Unsaved text that stands in for the file at `configPath`. */
  text?: string
}

export interface Composition {
  chain: ConfigFile[]
  workspace: string
  engine: Engine
  gameDir?: string
  /** The chain merged, with paths as written and no profile. */
  authored: JsonObject
  resolved: JsonObject
  qcMode: QcModeRecord
  /** The typed config. It is absent when the schema refuses a value. */
  config?: Config
  findings: Finding[]
}

/** Composes a config, and collects its faults. It throws only when a file of the chain cannot be read. */
export async function composeConfig(request: ResolveRequest): Promise<Composition> {
  const configPath = resolve(request.configPath)
  const workspace = findWorkspace(configPath, request.workspace)
  const chain = await readChain(configPath, workspace, request.text)
  const authored = mergeChain(chain)
  const engine = engineOf(authored, workspace)
  const absolute = absolutePaths(authored, workspace, configPath)
  const outDir = valueAt(absolute, ['export', 'out_dir'])?.toString()
  const gameDir = await findGameDir({ workspace, gameDir: request.gameDir, outDir, gamesBeside: request.gamesBeside })

  const packsNamed = (names: string[]): string[] => findPacks(names, workspace, gameDir)
  const withPacks = withDefaultPacks(absolute, engine, packsNamed(QC_PROFILES['expect.penetration.anim_pack'].deep))
  const profiled = applyQcMode(withPacks, request, packsNamed)
  const { config, findings } = checkConfig(authored, withHidingClips(profiled.config, authored), engine)
  findings.unshift(...firstFew(CONFIG_RULES[engine].checkNulls(authored, chain)))
  findings.push(...(await wearOverFindings(chain, workspace)))

  const record = {
    format: RESOLVED_FORMAT,
    config: configPath,
    extends: chain.slice(1).map(({ path }) => path),
    workspace,
    engine,
    ...(gameDir && { game_dir: gameDir }),
    qc_mode: profiled.record,
  }
  return {
    ...{ chain, workspace, engine, gameDir, authored, config, qcMode: profiled.record },
    resolved: { ...profiled.config, _resolved: record },
    findings: locateAll([...findings, ...profiled.findings], chain),
  }
}

export function engineOf({ engine }: JsonObject, workspace: string): Engine {
  return (Object.keys(CONFIG_RULES) as Engine[]).find((known) => known === engine) ?? defaultEngine(workspace)
}

/** Repair's packs are settled before any profile applies, so that the QC mode cannot change the exported bytes. */
function withDefaultPacks(config: JsonObject, engine: Engine, standardPacks: string[]): JsonObject {
  const packs = valueAt(config, GATE_PACKS) ?? standardPacks
  const isArmed = isObject(valueAt(config, ['expect', 'penetration']))
  const gated = isArmed && standardPacks.length > 0 ? withValue(config, GATE_PACKS, packs) : config
  return CONFIG_RULES[engine].withRepairPacks(gated, packs)
}

/** Checks what the author wrote, so that a fault shows in both modes, and types what the gates will get. */
export function checkConfig(
  authored: JsonObject,
  effective: JsonObject,
  engine: Engine,
): Pick<Composition, 'config' | 'findings'> {
  const written = withoutNulls(authored)
  const rules = CONFIG_RULES[engine]
  const values = rules.checkValues(written)
  const checks = [mangledPaths(written), unsafeNames(written), ...rules.checkKeys(written)]
  const findings = [...checks.flatMap(firstFew), ...values.findings]
  const config = values.config && rules.checkValues(withoutNulls(effective)).config
  if (config) {
    config.skin.anim_pack = expandPackFolders(asList(config.skin.anim_pack))
    const { penetration } = config.expect
    if (penetration) penetration.anim_pack = expandPackFolders(asList(penetration.anim_pack))
  }
  return { config, findings }
}

function firstFew(findings: Iterable<Finding>): Finding[] {
  const few: Finding[] = []
  for (const finding of findings) if (few.push(finding) === MOST_FINDINGS) break
  return few
}

/** Keeps one finding for each key, errors first, and gives each its file and line. */
export function locateAll(findings: Finding[], chain: ConfigFile[]): Finding[] {
  const rank = ({ severity }: Finding): number => ['error', 'missing', 'warning'].indexOf(severity)
  const byKey = new Map<string, Finding>()
  for (const finding of findings.toSorted((a, b) => rank(a) - rank(b))) {
    const key = formatPath(finding.path)
    if (!byKey.has(key) && byKey.size < MOST_FINDINGS) byKey.set(key, locate(finding, chain))
  }
  return [...byKey.values()]
}
