import { parse, resolve } from 'node:path'
import { describeProblem, toProblem } from '../../../shared/errors'
import type { GarmentRef, GarmentStatus, StepStatus } from '../../../shared/status'
import { composeConfig, type ResolveRequest } from '../../project/config/compose'
import { inputFilesOf } from '../../project/config/input-files'
import { findWorkspace } from '../../project/config/workspace'
import { editableFiles } from '../../project/work/hand-edits'
import { backendFor } from '../plan/backend'
import type { StepTable } from '../plan/entry'
import { recordPath } from '../shipped/signoff-record'
import { signedFiles } from '../signoff/validity'
import { extendedConfigs, isWholeGarment, parentOf } from './base-configs'
import { lastWorkDir } from './find-work'
import { type Stated, stateOf } from './garment-state'
import { knownMarks, type Standing, standingOf } from './standing'

export interface StatusOptions {
  /** Lists the configs that others extend. By default the workspace is searched, and only when that is needed. */
  extended?(): Promise<Set<string | undefined>>
  table?: StepTable
  /** A cache that the garments of one listing share, so that the game is looked for once. */
  gamesBeside?: ResolveRequest['gamesBeside']
}

const BASE: Stated = { state: 'base', detail: 'Other configs extend this one.' }

/** Where a garment stands now. It reads only files that were touched, writes nothing and never rejects. */
export async function garmentStatus(garment: GarmentRef, options: StatusOptions = {}): Promise<GarmentStatus> {
  const ref = { ...garment, gamesBeside: options.gamesBeside }
  const configPath = resolve(ref.configPath)
  const workspace = ref.workspace ?? findWorkspace(configPath)
  const { extended = () => extendedConfigs(workspace), table } = options
  const isExtended = async (): Promise<boolean> => (await extended().catch(() => undefined))?.has(configPath) ?? false
  try {
    const standing = await standingOf(ref, { table })
    const status = statusOf(standing)
    return !isWholeGarment(standing.light) && (await isExtended()) ? { ...status, ...BASE } : status
  } catch (error) {
    const problem = toProblem(error)
    const parentPath = await parentOf(configPath, workspace)
    const isBase = (await onlyLacksKeys(ref)) && (await isExtended())
    return {
      ...{ configPath, parentPath, name: parse(configPath).name, steps: [] },
      workDir: isBase ? undefined : lastWorkDir(workspace, configPath),
      ...(isBase ? BASE : { state: 'broken', detail: describeProblem(problem), problem }),
      files: [...new Set([configPath, parentPath ?? configPath, problem.file ?? configPath])],
    }
  }
}

async function onlyLacksKeys(ref: GarmentRef): Promise<boolean> {
  const severities = (await composeConfig(ref).catch(() => undefined))?.findings.map(({ severity }) => severity) ?? []
  return severities.includes('missing') && !severities.includes('error')
}

function statusOf(standing: Standing): GarmentStatus {
  const { light, deep, state, record, signoff, shipped } = standing
  const { config, configPath, workDir, files } = light
  const watched = [
    ...files,
    ...inputFilesOf((deep ?? light).config),
    ...editableFiles(light),
    ...knownMarks(light, state).keys(),
    ...(deep && record ? signedFiles(deep, record).map(({ path }) => path) : []),
    ...(config.export ? shipped.files.map(({ path }) => path) : []),
    recordPath(light),
  ]
  return {
    ...{ configPath, workDir, signoff, shipped, name: config.name, set: config.export?.set, parentPath: files[1] },
    ...stateOf(standing),
    steps: standing.steps.map(({ record, isDeep, isReportCurrent, changes, ...step }): StepStatus => {
      const isWaiting = step.id === 'export' && step.state === 'passed' && shipped.whyNotCurrent
      return isWaiting ? { ...step, state: 'stale', reason: 'its files are not in the output folder' } : step
    }),
    lastRun: state.lastRun,
    runsScripts: backendFor(light).runsScripts,
    files: [...new Set(watched.filter((path) => path !== undefined))],
  }
}
