/** The gate's check again, with the body's sliders moved: each at its end, and a few mixes. */
import type { GateFailure, SliderFigures } from '../../../shared/reports'
import { describeSliders, type Sliders } from '../../../shared/sliders'
import { bodyAtSliders, garmentAtSliders, sharedSliders } from '../../core/geometry/sliders'
import { chooseFailures, picturesOf } from './fault-pictures'
import { round } from './frame-meter'
import { checkInner } from './layer-check'
import type { PenetrationCheck } from './penetration-report'
import { type SweepFrame, thinned } from './pose-list'
import { measuredParts, sweep } from './sweep'
import { comparedFigures } from './sweep-figures'
import { SweepJudge } from './verdict'

const MIXES = 4
const MOST_IN_A_MIX = 3
/** The settings share this many frames, or the gate's own count if that is more, and each has at least the fewest. */
const FRAMES = { shared: 240, fewest: 12 }
const MOST_PICTURES = 3
/** Its multiples spread evenly over 0 to 1, and give the same mixes on every run. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2

/** Each slider at 1, then mixes of up to three. A lone slider is tried halfway. The gate itself checks 0. */
function sliderSettings(names: string[]): Sliders[] {
  const ends = names.map((name) => ({ [name]: 1 }))
  if (names.length < 2) return [...ends, ...names.map((name) => ({ [name]: 0.5 }))]
  let draws = 0
  const draw = (): number => (++draws * GOLDEN_RATIO) % 1
  const mixes = Array.from({ length: MIXES }, () => {
    const left = [...names]
    const chosen = Array.from(
      { length: Math.min(names.length, MOST_IN_A_MIX) },
      () => left.splice(Math.floor(draw() * left.length), 1)[0],
    )
    return Object.fromEntries(chosen.map((name) => [name, round(0.3 + 0.7 * draw(), 2)]))
  })
  return [...ends, ...mixes]
}

export async function checkSliders(
  check: PenetrationCheck,
  all: SweepFrame[],
): Promise<{ figures: SliderFigures[]; failures: GateFailure[] }> {
  const { gate, limits, write } = check
  const { rig } = check.body
  const settings = sliderSettings(sharedSliders(check.body, measuredParts(check.garment, limits)))
  const frames = thinned(all, Math.max(FRAMES.fewest, Math.max(FRAMES.shared, all.length) / settings.length))
  const found = { figures: [] as SliderFigures[], failures: [] as GateFailure[] }
  let picturesLeft = write ? Math.min(MOST_PICTURES, limits.max_render_frames) : 0
  for (const [index, sliders] of settings.entries()) {
    const body = bodyAtSliders(check.body, sliders)
    const garment = garmentAtSliders(check.garment, rig, sliders)
    const measured = await sweep(body, garment, frames, limits, () => check.signal?.throwIfAborted())
    const judge = new SweepJudge(measured, limits, rig.names, gate)
    const poking = judge.failures()
    const stem = `${gate}_sliders_${index}`
    const drawn = chooseFailures(poking, Math.min(1, picturesLeft))
    for (const png of drawn.length > 0 ? await picturesOf(body, garment, drawn) : []) {
      drawn[0].failure.picture = `qc/${stem}.png`
      await write?.(drawn[0].failure.picture, png)
      picturesLeft--
    }
    const layers = await checkInner(
      {
        ...{ ...check, body, frames, stem },
        inner: check.inner?.map((layer) => garmentAtSliders(layer, rig, sliders)),
        limitIn: (frame) => judge.limitsIn(frame).max_poke_cm2,
      },
      measured.parts,
    )
    const seen = new SweepJudge(measured, { ...limits, count: 'visible' }, rig.names, gate).failures()
    const failures = [
      ...poking.map(({ frame, failure }) =>
        seen.some((other) => other.frame === frame) ? failure : { ...failure, unseen: true as const },
      ),
      ...layers.failures,
    ]
    const { mean_poke_cm2, worst_poke_cm2 } = comparedFigures(measured)
    const failed_frames = new Set(failures.map(({ frame }) => frame)).size
    found.figures.push({ sliders, frames: frames.length, failed_frames, mean_poke_cm2, worst_poke_cm2 })
    found.failures.push(
      ...failures.map((failure) => ({
        ...failure,
        sliders,
        detail: `with ${describeSliders(sliders)}, ${failure.detail}`,
      })),
    )
  }
  return found
}
