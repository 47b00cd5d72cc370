/** Captures a set's frames with whatever can draw them, and says how much the verdict proves. */
import { existsSync, readFileSync } from 'node:fs'
import { join, parse } from 'node:path'
import { InputError } from '../../../shared/errors'
import { awaitsBlessing, type CapturedFrame, NO_BASELINE, type VerifyMetrics } from '../../../shared/game'
import type { GateFailure, GateReport } from '../../../shared/reports'
import { hashBytes } from '../../io/files/hash'
import { readCached, writeStored } from '../../io/files/stored'
import { keepCopy } from '../../project/work/backups'
import type { StepContext } from '../../project/work/step-context'
import { requireBash, type Tool } from '../discovery/find-tools'
import { type CapturePlan, picturesIn, planCapture } from './capture-plan'
import { chooseCamera } from './choose-camera'
import { gameWorkFolder, withGameToItself } from './game-lock'
import { type Neighbour, outfitOf } from './neighbours'
import { assetsOf, requireAssets, resPath, type Subject } from './project'
import { keepArtifacts } from './script-artifacts'
import { type Captured, captureInGame } from './script-capture'
import { dropUnblessed, keepUnblessed } from './unblessed'

const VERSION = 1

/** Throws why the garment cannot be verified, if it cannot. */
export async function requireVerifier(subject: Subject): Promise<CapturePlan> {
  const plan = planCapture(subject)
  if (plan.script) await requireBash()
  return plan
}

export async function verifyOutfit(context: StepContext): Promise<GateReport<VerifyMetrics>> {
  await requireVerifier(context)
  const { members, strangers } = await outfitOf(context)
  const absent = watchSetMates(context, members)
  return withGameToItself(context, async () => {
    const plan = planCapture(context, context.request.blessBaseline)
    const camera = await chooseCamera(plan.gameDir)
    await dropUnblessed(context.workDir)
    const { frames: names, caveats, ...verdict } = await captureOnce(context, plan, members, camera.godot)
    const frames = framesOf(context, plan, names)
    caveats.push(...baselineCaveats(plan, frames), ...absent)
    if (plan.script && requireAssets(context).some(({ path }) => !resPath(plan.gameDir, path)))
      caveats.push('export.out_dir is outside the game, so the game wore other files than these.')
    const sharing = plan.script
      ? strangers.map(({ name }) => `${name} is another outfit with the same baseline. Give it its own verify.slug.`)
      : []
    const capture = {
      ...{ frames, caveats, mode: plan.mode, baseline_dir: plan.baselineDir, out_dir: plan.outDir },
      qc: context.request.qc,
      garments: members.map(({ name }) => name),
    }
    const metrics = { ...verdict.metrics, in_engine: camera.kind !== 'rasteriser', capture }
    if (verdict.pass && plan.mode === 'diff' && awaitsBlessing(capture)) {
      await keepUnblessed(context.workDir, metrics, members)
      throw new InputError({
        file: plan.baselineDir,
        message: `The frames could not all be compared. ${baselineCaveats(plan, frames)[0]}`,
        fix: `Look at the frames in ${plan.outDir}, then bless them in the Game tab or with --bless-baseline.`,
      })
    }
    for (const { name, picture } of frames) await context.write(picture, readFileSync(join(plan.outDir, name)))
    const others = verdict.files?.filter((file) => !names.some((name) => join(plan.outDir, name) === file))
    return {
      ...verdict.extra,
      gate: 'g6',
      pass: verdict.pass,
      checked_at_stage: 'verify',
      metrics,
      failures: verdict.failures.map((failure) => withPicture(failure, frames)),
      warnings: [...caveats, ...sharing, ...verdict.warnings],
      artifacts: [...frames.map(({ picture }) => picture), ...(await keepArtifacts(context, 'g6', others))],
    }
  })
}

/** Makes the verdict depend on the set's other garments, and returns a caveat for each that is not exported yet. */
function watchSetMates(context: StepContext, members: Neighbour[]): string[] {
  const own = requireAssets(context).map(({ path }) => path.toLowerCase())
  return members.flatMap((member) => {
    const paths = assetsOf(member).flatMap(({ path }) => (own.includes(path.toLowerCase()) ? [] : [path]))
    for (const path of paths) context.dependOn(path)
    return paths.every((path) => existsSync(path))
      ? []
      : [`${member.name} belongs to the set, but has not been exported.`]
  })
}

/** Captures a set's frames once for all the garments of one batch. A later run never reuses the capture. */
async function captureOnce(
  context: StepContext,
  plan: CapturePlan,
  members: Neighbour[],
  godot?: Tool,
): Promise<Captured> {
  const { batch } = context.request
  const file = join(gameWorkFolder(context), `capture-${hashBytes(plan.outDir).slice(0, 12)}.json`)
  const key = JSON.stringify([batch, plan])
  const last = readCached<{ key: string; by: string; captured: Captured }>(file, VERSION)
  if (batch && last?.key === key) {
    context.log('info', `The set was captured together with ${last.by}.`)
    return last.captured
  }
  await writeStored(file, VERSION, {}, { durable: false })
  if (plan.mode === 'bless')
    for (const name of picturesIn(plan.baselineDir))
      await keepCopy(context.workDir, join(plan.baselineDir, name), 'replaced')
  const captured = plan.script
    ? await captureInGame(context, plan, plan.script)
    : godot
      ? await (await import('./bed-capture')).captureWithTestBed(context, plan, members, godot)
      : await (await import('./raster-capture')).captureWithRasteriser(context, plan, members)
  if (batch) await writeStored(file, VERSION, { key, by: context.config.name, captured }, { durable: false })
  return captured
}

/** Each frame's `picture` is a copy in the work folder, where the next capture cannot change what this report shows. */
function framesOf(context: StepContext, plan: CapturePlan, names: string[]): CapturedFrame[] {
  const baseline = picturesIn(plan.baselineDir)
  for (const name of new Set([...baseline, ...names])) context.dependOn(join(plan.baselineDir, name))
  return names.map((name) => ({ name, picture: `qc/g6/${name}`, has_baseline: baseline.includes(name) }))
}

function baselineCaveats({ mode }: CapturePlan, frames: CapturedFrame[]): string[] {
  const unblessed = frames.filter((frame) => !frame.has_baseline).length
  if (mode === 'capture') return [NO_BASELINE]
  return unblessed > 0 ? [`There is no blessed baseline for ${unblessed} of the ${frames.length} frames.`] : []
}

function withPicture(failure: GateFailure, frames: CapturedFrame[]): GateFailure {
  const named =
    failure.frame && frames.find(({ name }) => [name, parse(name).base, parse(name).name].includes(failure.frame ?? ''))
  return named ? { ...failure, picture: named.picture } : failure
}
