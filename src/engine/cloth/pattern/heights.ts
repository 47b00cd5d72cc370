/**
 * Checks the heights in a config against its body. Without this, a skirt could be sewn shut round the head and stay
 * there.
 */
import type { WrittenPanel } from '../../../shared/config/pattern-forms'
import { InputError } from '../../../shared/errors'
import type { Measures } from './measure'

type Range = [low: number, high: number]

/** How far above the neck a hood or a hat may start, on an adult. */
const HEADROOM = 0.6

export function requireParamsOnBody(params: Record<string, number | undefined>, body: Measures, file: string): void {
  const ranges: Record<string, Range> = {
    waist_m: [body.hipZ, body.armpitZ],
    top_m: [body.waistZ, body.shoulder[1]],
    bottom_m: [body.crotchZ, Math.min(params.top_m ?? Infinity, body.armpitZ)],
  }
  for (const [key, range] of Object.entries(ranges)) requireWithin(params[key], range, file, `md.params.${key}`)
}

export function requirePanelOnBody(name: string, { on, top_m }: WrittenPanel, body: Measures, file: string): void {
  const highest = body.neck[1] + (on === 'torso' ? HEADROOM * body.size : 0)
  const range: Range = on.startsWith('arm') ? [-body.shoulder[0], body.arms.l.length] : [body.floorZ, highest]
  requireWithin(top_m, range, file, `md.panels.${name}.top_m`)
}

function requireWithin(metres: number | undefined, range: Range, file: string, place: string): void {
  const [low, high] = [Math.floor(range[0] * 100) / 100, Math.ceil(range[1] * 100) / 100]
  if (metres === undefined || (metres >= low && metres <= high)) return
  const fix = `Give ${low} to ${high}, or leave it out.`
  throw new InputError({ file, place, message: `The edge cannot sit at ${metres} m on this body.`, fix })
}
