import { parse, resolve } from 'node:path'
import { describeProblem, toProblem } from '../../../shared/errors'
import type { SignoffStatus } from '../../../shared/signoff'
import type { GarmentRef, GarmentStatus } from '../../../shared/status'
import { stepLabel } from '../../../shared/steps'
import { editableFiles } from '../../adapters/blender/checkpoint-files'
import type { FileMark } from '../../io/files/file-mark'
import { composeConfig, type ResolveRequest } from '../../project/config/compose'
import { inputFilesOf } from '../../project/config/input-files'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { findWorkspace } from '../../project/config/workspace'
import { readWorkState, type WorkState } from '../../project/work/work-state'
import type { StepTable } from '../plan/entry'
import { planSteps, STEP_TABLE, stageRange } from '../plan/plan'
import { readRecord, recordPath } from '../shipped/signoff-record'
import { resolveDeep } from '../signoff/review'
import { signedFiles, signoffStatus } from '../signoff/validity'
import { extendedConfigs, isWholeGarment, parentOf } from './base-configs'
import { type JudgedStep, judgeSteps } from './step-status'

type Verdict = Pick<GarmentStatus, 'state' | 'detail' | 'problem'>

export interface StatusOptions {
  /** The configs that others extend. Default: those found in the workspace, if it comes to matter. */
  extended?(): Promise<Set<string | undefined>>
  table?: StepTable
  /** Shared by the garments of one listing, which then look for the game once. */
  gamesBeside?: ResolveRequest['gamesBeside']
}

const BASE: Verdict = { state: 'base', detail: 'Other configs extend this one.' }

/** Where a garment stands now. It reads only files that were touched, writes nothing and never rejects. */
export async function garmentStatus(garment: GarmentRef, options: StatusOptions = {}): Promise<GarmentStatus> {
  const ref = { ...garment, gamesBeside: options.gamesBeside }
  const configPath = resolve(ref.configPath)
  const workspace = ref.workspace ?? findWorkspace(configPath)
  const { extended = () => extendedConfigs(workspace), table = STEP_TABLE } = options
  const isExtended = async (): Promise<boolean> => (await extended().catch(() => undefined))?.has(configPath) ?? false
  try {
    const light = await resolveConfig({ ...ref, qc: 'light' })
    const status = await resolvedStatus(ref, light, table)
    return !isWholeGarment(light) && (await isExtended()) ? { ...status, ...BASE } : status
  } catch (error) {
    const problem = toProblem(error)
    const parentPath = await parentOf(configPath, workspace)
    const isBase = (await onlyLacksKeys(ref)) && (await isExtended())
    return {
      ...{ configPath, parentPath, name: parse(configPath).name, steps: [] },
      ...(isBase ? BASE : { state: 'broken', detail: describeProblem(problem), problem }),
      files: [...new Set([configPath, parentPath ?? configPath, problem.file ?? configPath])],
    }
  }
}

async function onlyLacksKeys(ref: GarmentRef): Promise<boolean> {
  const severities = (await composeConfig(ref).catch(() => undefined))?.findings.map(({ severity }) => severity) ?? []
  return severities.includes('missing') && !severities.includes('error')
}

async function resolvedStatus(ref: GarmentRef, light: Resolution, table: StepTable): Promise<GarmentStatus> {
  const { config, configPath, workDir, files } = light
  const state = readWorkState(workDir)
  const record = readRecord(light)
  const needsDeep = record || state.lastRun?.qc?.mode === 'deep' || Object.keys(state.deepGates).length > 0
  const deep = needsDeep ? await resolveDeep(ref) : undefined
  const marks = knownMarks(light, state)
  const signoff = deep && record && (await signoffStatus(deep, record, marks))
  const steps = withWaivers(await judgeSteps({ light, deep }, state, table), signoff)
  const planned = planSteps(light, stageRange(light, {}), table)
  const required = steps.filter((_, index) => planned[index].state === 'pending')
  const signed = deep && typeof record === 'object' ? signedFiles(deep, record).map(({ path }) => path) : []
  const watched = [
    ...files,
    ...inputFilesOf((deep ?? light).config),
    ...editableFiles(light),
    ...marks.keys(),
    ...signed,
    recordPath(light),
  ]
  return {
    ...{ configPath, workDir, signoff, name: config.name, set: config.export?.set, parentPath: files[1] },
    ...verdictOf(steps, required, signoff),
    steps: steps.map(({ isDeep: _isDeep, ...step }) => step),
    lastRun: state.lastRun,
    files: [...new Set(watched.filter((path) => path !== undefined))],
  }
}

/** What the cache knows of the garment's inputs and placed files, by absolute path. */
function knownMarks({ workspace, workDir }: Resolution, state: WorkState): Map<string, FileMark> {
  const inputs: Record<string, FileMark> = {}
  for (const basis of [state.error, ...Object.values(state.deepGates), ...Object.values(state.steps)])
    Object.assign(inputs, basis?.inputs)
  const placed = Object.entries(state.written).filter(([path]) => path.startsWith('../'))
  return new Map([
    ...Object.entries(inputs).map(([path, mark]) => [resolve(workspace, path), mark] as const),
    ...placed.map(([path, mark]) => [resolve(workDir, path), mark] as const),
  ])
}

function withWaivers(steps: JudgedStep[], signoff?: SignoffStatus): JudgedStep[] {
  if (!signoff || signoff.voidReasons.length > 0) return steps
  return steps.map((step) => {
    const waiver = step.state === 'failed' && signoff.waivers.find(({ gate }) => gate === step.id)
    return waiver ? { ...step, state: 'waived', reason: waiver.reason } : step
  })
}

/** `required` are the steps of a run with no range given. A fault in any step counts, even beyond them. */
function verdictOf(steps: JudgedStep[], required: JudgedStep[], signoff?: SignoffStatus): Verdict {
  const problem = steps.find((step) => step.problem)?.problem
  if (problem) return { state: 'failing', detail: describeProblem(problem), problem }
  const failed = steps.filter((step) => step.state === 'failed').map((step) => stepLabel(step.id))
  if (failed.length > 0) return { state: 'failing', detail: `${failed.join(', ')} failed.` }
  if (signoff?.voidReasons.length === 0) {
    const waived = signoff.waivers.map(({ gate }) => stepLabel(gate)).join(', ')
    return { state: 'signed-off', detail: `Signed off by ${signoff.by}${waived && `, with ${waived} waived`}.` }
  }
  const behind = required.find((step) => step.state !== 'passed')
  if (!behind) {
    const isDeep = required.every((step) => step.kind === 'stage' || step.isDeep)
    const isBlind = steps.some((step) => step.id === 'g5' && step.state === 'skipped')
    const detail = `Passed ${isDeep ? 'deep' : 'light'} QC${isBlind ? ', but penetration is not checked' : ''}.`
    return { state: isDeep ? 'deep-pass' : 'light-pass', detail }
  }
  if (required.every((step) => step.state === 'not-run'))
    return signoff
      ? { state: 'stale', detail: `The sign-off is void: ${signoff.voidReasons[0]}.` }
      : { state: 'never-run', detail: 'It has not been run.' }
  const why = behind.reason ? `is out of date: ${behind.reason}` : 'has not run'
  return { state: 'stale', detail: `${stepLabel(behind.id)} ${why}.` }
}
