import { dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import type { Finding } from '../../../shared/config/finding'
import { isObject, type JsonObject } from '../../../shared/config/json'
import { type QcModeRecord, qcModeRecordSchema } from '../../../shared/config/qc'
import type { Config } from '../../../shared/config/schema'
import { describeProblem, InputError } from '../../../shared/errors'
import { jsonText, refuseNewer } from '../../io/files/stored'
import { requireKnownHost } from '../../io/trust/reach'
import { readConfigFile } from './chain'
import { checkConfig, composeConfig, engineOf, locateAll, RESOLVED_FORMAT, type ResolveRequest } from './compose'
import { absolutePaths } from './paths'
import type { Engine } from './workspace'

export interface Resolution {
  /** The typed config, with defaults filled in, paths absolute, and both `anim_pack` keys as lists. */
  config: Config
  /** The content of `resolved.json`. It has no schema defaults, since a studio's scripts have their own. */
  resolved: JsonObject
  configPath: string
  workspace: string
  workDir: string
  /** `edits/<name>`, where hand edits are kept for version control. */
  editsDir: string
  engine: Engine
  qcMode: QcModeRecord
  gameDir?: string
  /** The config, then each parent. */
  files: string[]
  warnings: string[]
}

/** Reads a config with its parents and applies a QC mode. It writes nothing. */
export async function resolveConfig(request: ResolveRequest): Promise<Resolution> {
  const { chain, workspace, engine, gameDir, resolved, qcMode, ...checked } = await composeConfig(request)
  const config = runnable(checked.config, checked.findings)
  const files = chain.map(({ path }) => path)
  return {
    ...{ config, resolved, workspace, engine, qcMode, gameDir, files },
    configPath: files[0],
    workDir: join(workspace, 'work', config.name),
    editsDir: join(workspace, 'edits', config.name),
    warnings: checked.findings.map(describeProblem),
  }
}

/** `resolved.json` as text. Missing keys are only warnings here, so that a parent config can be looked at too. */
export async function previewResolved(request: ResolveRequest): Promise<{ text: string; warnings: string[] }> {
  const { resolved, findings } = await composeConfig(request)
  const errors = findings.filter(({ severity }) => severity === 'error')
  if (errors.length > 0) throw refusal(errors)
  return { text: jsonText(resolved), warnings: findings.map(describeProblem) }
}

/** This schema is lenient, since a studio's own orchestrator may have written the file. */
const recordSchema = z.object({
  format: z.number().catch(RESOLVED_FORMAT),
  workspace: z.string().optional().catch(undefined),
  game_dir: z.string().optional().catch(undefined),
  qc_mode: qcModeRecordSchema.catch(() => qcModeRecordSchema.parse({})),
})

/** Takes a `resolved.json` as it stands: no parents and no profile. */
export async function readResolved(resolvedJsonPath: string, workDir: string): Promise<Resolution> {
  const file = await readConfigFile(resolve(resolvedJsonPath))
  const { _resolved, ...written } = file.json
  const record = recordSchema.parse(isObject(_resolved) ? _resolved : {})
  refuseNewer(file.path, record.format, RESOLVED_FORMAT)
  const workspace = record.workspace ?? dirname(dirname(resolve(workDir)))
  requireKnownHost(file.path, workspace)
  const engine = engineOf(written, workspace)
  const absolute = absolutePaths(written, workspace, file.path)
  const checked = checkConfig(written, absolute, engine)
  const findings = locateAll(checked.findings, [file])
  const config = runnable(checked.config, findings)
  return {
    ...{ config, workspace, engine, resolved: file.json, qcMode: record.qc_mode, gameDir: record.game_dir },
    editsDir: join(workspace, 'edits', config.name),
    configPath: file.path,
    workDir: resolve(workDir),
    files: [file.path],
    warnings: findings.map(describeProblem),
  }
}

function runnable(config: Config | undefined, findings: Finding[]): Config {
  const faults = findings.filter(({ severity }) => severity !== 'warning')
  if (config && faults.length === 0) return config
  throw refusal(faults)
}

/** One error that lists every fault, so that they can be mended in one go. */
function refusal([{ message, file, place, fix }, ...others]: Finding[]): InputError {
  const rest = others.map((other) => `\n${describeProblem(other)}`).join('')
  return new InputError({ message, file, place, fix: `${fix ?? ''}${rest}` || undefined })
}
