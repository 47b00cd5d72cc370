/** Holds cloth that shows through other cloth to a limit, over a list of frames. */
import { counted } from '../../../shared/counted'
import type { Part } from '../../../shared/model'
import type { GateFailure, LayerFigures } from '../../../shared/reports'
import { parallelMap } from '../../core/threads/pool'
import { round } from './frame-meter'
import { LayerMeter } from './layer-meter'
import { layerTask } from './layer-task'
import type { PenetrationCheck } from './penetration-report'
import type { SweepFrame } from './pose-list'
import { comparedFrames } from './sweep-figures'

const CM2 = 1e4

export interface NamedLayer {
  name: string
  parts: Part[]
}

export interface LayerCheck extends Pick<PenetrationCheck, 'body' | 'limits' | 'signal' | 'write'> {
  /** From the innermost outward. */
  layers: NamedLayer[]
  /** The rest pose comes first. */
  frames: SweepFrame[]
  /** In square centimetres. */
  limitIn(frame: SweepFrame): number
  /** Starts the name of each picture. */
  stem: string
}

export interface LayerFindings {
  figures: LayerFigures[]
  /** One for each pair that passes its limit, in the frame where it does so by most. */
  failures: GateFailure[]
}

export async function checkLayers(check: LayerCheck): Promise<LayerFindings> {
  const { body, layers, frames, limits, limitIn } = check
  const found: LayerFindings = { figures: [], failures: [] }
  if (layers.length < 2) return found
  const setup = {
    body: { rig: body.rig, mesh: body.mesh },
    garments: layers,
    poses: frames.map(({ pose }) => pose),
    depthMm: limits.depth_mm,
  }
  const byFrame = await parallelMap(layerTask, setup, frames.length, () => check.signal?.throwIfAborted())
  for (const [pair, { inner, outer }] of byFrame[0].entries()) {
    const measured = frames.map((frame, index) => {
      const crossing = byFrame[index][pair]
      return { ...frame, crossing, cm2: round(crossing.area * CM2, 2), limit: limitIn(frame) }
    })
    const compared = comparedFrames(measured)
    const failing = measured.filter(({ cm2, limit }) => cm2 > limit)
    const worst = (failing.length > 0 ? failing : measured).reduce((most, one) => (one.cm2 > most.cm2 ? one : most))
    found.figures.push({
      inner: layers[inner].name,
      outer: layers[outer].name,
      rest_cm2: measured[0].cm2,
      mean_cm2: round(compared.reduce((sum, { cm2 }) => sum + cm2, 0) / compared.length, 2),
      worst_cm2: worst.cm2,
      worst_frame: worst.label,
      max_cm2: worst.limit,
      failed_frames: failing.length,
    })
    if (failing.length === 0) continue
    const others = failing.length > 1 ? `, and too much in ${counted(failing.length - 1, 'other pose')}` : ''
    const failure: GateFailure = {
      part: layers[inner].name,
      frame: worst.label,
      rule: 'layers',
      detail: `${worst.cm2} cm² shows through ${layers[outer].name} (limit ${worst.limit})${others}`,
      at: worst.crossing.deepest?.at,
      outward: worst.crossing.deepest?.outward,
    }
    found.failures.push(failure)
    if (!check.write || limits.max_render_frames === 0) continue
    const { drawCrossing } = await import('./layer-picture')
    const meter = new LayerMeter(body, layers, limits.depth_mm)
    meter.measure(worst.pose)
    failure.picture = `qc/${check.stem}_${pair}.png`
    await check.write(failure.picture, await drawCrossing(meter, worst.crossing, worst.label))
  }
  return found
}

/**
 * Checks the garment's own layers over one another, and the garment over each garment that it is worn over. Each inner
 * garment is checked alone, since a third garment could only hide a fault.
 */
export async function checkInner(
  { inner = [], name = 'the garment', ...check }: Omit<LayerCheck, 'layers'> & Pick<PenetrationCheck, 'inner' | 'name'>,
  parts: Part[],
): Promise<LayerFindings> {
  const found = [await checkLayers({ ...check, layers: ownLayers(parts) })]
  for (const [index, layer] of inner.entries())
    found.push(await checkLayers({ ...check, layers: [layer, { name, parts }], stem: `${check.stem}_${index}` }))
  return { figures: found.flatMap(({ figures }) => figures), failures: found.flatMap(({ failures }) => failures) }
}

/** A garment's parts by their `layer`, from the innermost outward. */
function ownLayers(parts: Part[]): NamedLayer[] {
  return [...new Set(parts.map(({ layer }) => layer))]
    .sort((a, b) => a - b)
    .map((layer) => parts.filter((part) => part.layer === layer))
    .map((own) => ({ name: own.map(({ name }) => name).join(' and '), parts: own }))
}
