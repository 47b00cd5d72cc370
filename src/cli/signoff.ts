/** What `garment signoff` does, once its command line has been read. */
import { userInfo } from 'node:os'
import { parse } from 'node:path'
import { isInGameStep } from '../engine/pipeline/signoff/in-game'
import { restoreSignedOff } from '../engine/pipeline/signoff/restore'
import { resolveDeep, reviewSignoff, signoffRun } from '../engine/pipeline/signoff/review'
import { signOff } from '../engine/pipeline/signoff/sign-off'
import { tiedToSeenFaults } from '../engine/pipeline/signoff/waivers'
import { standingOf } from '../engine/pipeline/status/standing'
import { describeProblem, InputError, toProblem } from '../shared/errors'
import { EXIT, type ExitCode, type RunSummary, type Waivers } from '../shared/events'
import { type WaiverId, waiverLabel } from '../shared/signoff'
import type { GarmentRef } from '../shared/status'
import { runIntoGame } from './game-runs'
import { plain, printJson, shortPath, terminal } from './print'
import { type PlannedRun, worstExitCode } from './run-many'

export interface WaiverOption {
  /** The garment that the waiver is for, as its config file's name without the extension. If absent, it is for all. */
  garment?: string
  gate: WaiverId
  reason: string
}

export interface SigningOptions {
  by?: string
  note?: string
  waive?: WaiverOption[]
  force?: boolean
  json?: boolean
}

const nameOf = ({ configPath }: GarmentRef): string => parse(configPath).name

function say(json: boolean | undefined, event: object, lines: string[]): void {
  if (json) printJson(event)
  else for (const line of lines) terminal.line(plain(line))
}

async function waiversFor(garment: GarmentRef, options: WaiverOption[]): Promise<Waivers> {
  const general = options.filter((option) => !option.garment)
  const own = options.filter((option) => option.garment === nameOf(garment))
  const reasons = Object.fromEntries([...general, ...own].map(({ gate, reason }) => [gate, reason]))
  return tiedToSeenFaults(await resolveDeep(garment), reasons)
}

function stoppedInGame({ steps }: RunSummary): boolean {
  return steps.some(({ id, state }) => state === 'error' && isInGameStep(id))
}

/** Runs deep QC on every garment, then signs off all of them or none. */
export async function runAndSign(
  chosen: PlannedRun[],
  options: SigningOptions,
  signal: AbortSignal,
): Promise<ExitCode> {
  const { by = userInfo().username, note, waive = [], force, json } = options
  const stray = waive.find(({ garment }) => garment && !chosen.some((other) => nameOf(other) === garment))
  if (stray) throw new InputError({ message: `--waive names ${stray.garment}, which is not being signed off.` })
  const garments = await Promise.all(
    chosen.map(async (garment) => ({ ...garment, waivers: await waiversFor(garment, waive) })),
  )
  const runs = garments.map(async (garment) => ({ ...garment, ...(await signoffRun(garment, garment.waivers)), force }))
  const results = await runIntoGame(await Promise.all(runs), { signal, json })
  // A game that cannot be run leaves G6 skipped, which the review weighs against the waivers.
  let exitCode = worstExitCode(results.filter(({ summary }) => !stoppedInGame(summary)))
  if (exitCode === EXIT.cancelled) return exitCode
  for (const garment of exitCode === EXIT.error ? [] : garments) {
    const { blockers } = await reviewSignoff(garment, garment.waivers)
    if (blockers.length === 0) continue
    exitCode = Math.max(exitCode, blockers.every(({ gate }) => gate) ? EXIT.gateFailed : EXIT.error) as ExitCode
    const lines = blockers.map(
      ({ message, gate }) => `  ${message}${gate ? `\n    To accept it: --waive "${gate}=<reason>"` : ''}`,
    )
    say(json, { type: 'blocked', config: garment.configPath, blockers }, [
      `${nameOf(garment)} cannot be signed off:`,
      ...lines,
    ])
  }
  if (exitCode !== EXIT.pass) {
    say(json, { type: 'not-signed' }, ['Nothing was signed off.'])
    return Math.max(exitCode, worstExitCode(results)) as ExitCode
  }
  const records = await signOff({ garments, by, note })
  await checkSignoffs(garments, json)
  say(json, { type: 'signed', records }, [`Commit ${records.map(shortPath).join(', ')} with the GLBs.`])
  return EXIT.pass
}

/** Checks each sign-off record against the files that it names. The check needs no work folder and writes nothing. */
export async function checkSignoffs(garments: GarmentRef[], json?: boolean): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.pass
  for (const garment of garments) exitCode = Math.max(exitCode, await checkSignoff(garment, json)) as ExitCode
  return exitCode
}

async function checkSignoff(garment: GarmentRef, json?: boolean): Promise<ExitCode> {
  const event = { type: 'signoff', config: garment.configPath }
  try {
    const { light, signoff } = await standingOf(garment, { state: { steps: {}, deepGates: {}, written: {} } })
    const valid = signoff?.voidReasons.length === 0
    const word = valid ? 'SIGNED OFF' : signoff ? 'VOID' : 'NOT SIGNED OFF'
    say(json, { ...event, valid, signoff }, [
      `${word} ${light.config.name}${signoff?.by ? ` (${signoff.by}, ${signoff.at.slice(0, 10)}${signoff.clipCoverage ? `; ${signoff.clipCoverage}` : ''})` : ''}`,
      ...(signoff?.voidReasons ?? []).map((reason) => `  ${reason}`),
      ...(signoff?.waivers ?? []).map(({ gate, reason }) => `  ${waiverLabel(gate)} waived: ${reason}`),
    ])
    return valid ? EXIT.pass : EXIT.gateFailed
  } catch (error) {
    const problem = toProblem(error)
    say(json, { ...event, valid: false, problem }, [`ERROR ${nameOf(garment)}`])
    terminal.error(`error: ${plain(describeProblem(problem))}`)
    return EXIT.error
  }
}

export async function restoreAll(garments: GarmentRef[], json?: boolean): Promise<ExitCode> {
  for (const garment of garments) {
    const paths = await restoreSignedOff(garment)
    const lines = paths.map((path) => `${shortPath(path)} is as it was signed off.`)
    say(json, { type: 'restored', config: garment.configPath, paths }, lines)
  }
  return EXIT.pass
}
