import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import { stampOf } from '../../io/files/file-mark'
import type { StepContext } from '../../project/work/step-context'
import { reportFile } from '../../project/work/work-state'
import { type CapturePlan, picturesIn } from './capture-plan'
import { bashPath, type ScriptReport, scriptVerdict } from './game-script'

/** Matches the name of a picture of differences that the script left among its frames. */
const DIFFERENCE = /(^|[\W_])diffs?[\W_]/i

export interface Captured extends ScriptReport {
  /** Paths under the capture folder. */
  frames: string[]
  caveats: string[]
}

/** Returns a function that lists the pictures written to the folder since this call. */
function watchPictures(folder: string): () => string[] {
  const stamp = (name: string): string => stampOf(join(folder, name))
  const earlier = new Map(picturesIn(folder).map((name) => [name, stamp(name)]))
  return () => picturesIn(folder).filter((name) => earlier.get(name) !== stamp(name))
}

/** Has the game's test bed wear the set. Only pictures that this run wrote count as its frames. */
export async function captureInGame(context: StepContext, plan: CapturePlan, script: string): Promise<Captured> {
  const { gameDir, outDir, baselineDir, mode } = plan
  const reportPath = join(context.workDir, reportFile('g6'))
  const [captured, blessed] = [outDir, baselineDir].map(watchPictures)
  mkdirSync(outDir, { recursive: true })
  const verdict = await scriptVerdict(context, {
    ...{ gameDir, script, reportPath, outDir, gate: 'g6' },
    env: { BED_SET: plan.set, BED_GENDER: String(plan.gender) },
    args: [
      ...['--clips', plan.clips.join(' '), '--frames', String(plan.frames)],
      ...(mode === 'capture' ? [] : [`--${mode}`, bashPath(baselineDir)]),
      ...['--report', bashPath(reportPath), bashPath(outDir)],
    ],
  })
  const frames = captured().filter((name) => !DIFFERENCE.test(name))
  if (verdict.pass && frames.length === 0)
    throw new InputError({
      file: script,
      message: `The game's script reported success, but left no new frame in ${outDir}, so nothing was seen.`,
      fix: 'The log has its full output.',
    })
  const isInBaseline = (name: string): boolean =>
    existsSync(join(baselineDir, name)) &&
    readFileSync(join(baselineDir, name)).equals(readFileSync(join(outDir, name)))
  if (mode === 'bless' && verdict.pass && blessed().length === 0 && !frames.every(isInBaseline))
    throw new InputError({
      file: script,
      message: `The game's script reported success, but blessed nothing into ${baselineDir}.`,
      fix: 'The log has its full output.',
    })
  return { ...verdict, frames, caveats: frames.length > 0 ? [] : [`The game's script left no new frame in ${outDir}.`] }
}
