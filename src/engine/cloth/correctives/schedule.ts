/** The order of a fit: bend the body into its poses, settle the cloth, clear it of the skin, then mend what the gate sees. */
import type { Random } from '../../core/random'
import type { ShapeSolver } from './shape-solver'
import type { Sample, TrainingSet } from './training-set'

/** The body bends into its poses in this many stages, each of this many poses, so that no limb jumps through the cloth. */
const STAGES = { count: 6, poses: 48, firstReach: 0.4 }
/** The cloth settles in this many frames and variants, and is cleared in this many frames and all variants. */
const SETTLED = { frames: 120, variants: 60 }
const CLEARED_FRAMES = 240
const SETTLING = { bending: 0.5, shaping: 0.25, clearing: 0.05, common: 0.7 }
/** It settles again, this many times, in this many of the frames that have most others like them. */
const COMMON_FRAMES = 23
const COMMON_ROUNDS = 2
/** After one look at each frame, mending may use the gate's measure this many times. */
const MOST_MEASURES = 700
/** Past that budget, this many frames get this many more rounds. */
const LAST = { frames: 12, rounds: 8 }
/** A frame that pokes brings in this many of the frames that are like it. */
const MOST_ALIKE = 4
/** Frames that poke are looked at again this many times in a row, and no longer once this many looks found no way out. */
const MENDINGS = 3
const MOST_FAILURES = 2
/** Less poke than this, in square metres, is not worth another look at a frame. */
const NEGLIGIBLE = 3e-5

/** `progress` is told the share that is done. */
export async function train(
  solver: ShapeSolver,
  { frames, variants }: TrainingSet,
  random: Random,
  progress?: (share: number) => void,
): Promise<void> {
  const settled = [...frames.slice(0, SETTLED.frames), ...variants.slice(0, SETTLED.variants)]
  for (let stage = 0; stage < STAGES.count; stage++) {
    const reach = STAGES.firstReach + ((1 - STAGES.firstReach) * stage) / STAGES.count
    await solver.visit(shuffled(settled, random).slice(0, STAGES.poses), 'settle', SETTLING.bending, reach)
    progress?.((0.15 * (stage + 1)) / STAGES.count)
  }
  await solver.visit(shuffled(settled, random), 'settle', SETTLING.shaping)
  progress?.(0.25)
  await solver.visit(shuffled([...frames.slice(0, CLEARED_FRAMES), ...variants], random), 'clear', SETTLING.clearing)
  // Other poses have let the cloth out. It should lie as the artist left it at rest and in the poses that are seen most.
  const common = frames.toSorted((a, b) => b.alike.length - a.alike.length).slice(0, COMMON_FRAMES)
  for (let round = 0; round < COMMON_ROUNDS; round++)
    await solver.visit([...shuffled(common, random), frames[0]], 'settle', SETTLING.common)
  await mend(solver, frames, random, (share) => progress?.(0.4 + 0.6 * share))
}

/** Frames are checked in groups of this many, between which progress is told and the work may stop. */
const GROUP = 48

async function mend(
  solver: ShapeSolver,
  frames: Sample[],
  random: Random,
  progress: (share: number) => void,
): Promise<void> {
  const budget = frames.length + MOST_MEASURES
  let spent = 0
  /** Each frame that has poked, and how often it could not be mended. */
  const failures = new Map<Sample, number>()
  const isHopeful = (sample: Sample): boolean => (failures.get(sample) ?? 0) < MOST_FAILURES
  /** Takes a step for each frame that pokes, and gives those frames. */
  const check = async (samples: Sample[], isOwed = false): Promise<Sample[]> => {
    const poking: Sample[] = []
    const left = shuffled(samples.filter(isHopeful), random)
    while (left.length > 0 && (isOwed || spent < budget)) {
      progress(Math.min(1, spent / budget))
      const group = left.splice(0, GROUP)
      for (const [index, { fault = 0, measures = 0, step }] of (await solver.visit(group, 'check', 0)).entries()) {
        spent += measures
        if (fault < NEGLIGIBLE) continue
        poking.push(group[index])
        failures.set(group[index], (failures.get(group[index]) ?? 0) + +!step)
      }
    }
    return poking
  }
  let poking = await check(frames, true)
  const alike = poking.flatMap(({ alike }) =>
    alike.filter((_, index) => index % Math.ceil(alike.length / MOST_ALIKE) === 0),
  )
  poking = await check([...(await check(poking)), ...alike])
  while (spent < budget) {
    for (let again = 0; again < MENDINGS; again++) poking = await check(poking)
    // A step for one frame can open another that had been mended.
    poking = await check([...failures.keys()])
    if (poking.length === 0) break
  }
  // The last steps hold best, so they go to the frames that stand for most others, such as a seated idle's.
  const lasting = [...failures.keys()].sort((a, b) => b.alike.length - a.alike.length).slice(0, LAST.frames)
  for (let round = 0; round < LAST.rounds; round++) {
    failures.clear()
    poking = await check(round % 3 === 0 ? lasting : poking, true)
  }
}

function shuffled(samples: Sample[], random: Random): Sample[] {
  return samples
    .map((sample) => ({ sample, key: random.next() }))
    .sort((a, b) => a.key - b.key)
    .map(({ sample }) => sample)
}
