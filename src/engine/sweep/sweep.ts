import type { PenetrationConfig } from '../../shared/config/penetration'
import { InputError } from '../../shared/errors'
import type { Body, Garment, Part } from '../../shared/model'
import { standOff, stretchMeter } from './cloth-figures'
import { type FrameContacts, FrameMeter } from './frame-meter'
import { type Exposure, GapeBand } from './gape'
import type { SweepFrame } from './pose-list'
import { PosedScene } from './posed-scene'

export interface MeasuredFrame extends SweepFrame, FrameContacts {
  stretch: number
  /** By gape band. */
  exposures: Record<string, Exposure>
}

/** What was measured, before any threshold judges it. */
export interface Sweep {
  parts: Part[]
  frames: MeasuredFrame[]
  /** Square metres and metres. */
  areaPerVertex: number
  standOff: number
}

/** Bodyshell parts are the body itself, and are never measured against it. */
export function measuredParts(garment: Pick<Garment, 'parts'>, limits: PenetrationConfig): Part[] {
  return garment.parts.filter((part) => part.kind === 'cloth' && !limits.ignore_parts.includes(part.name))
}

export function sweep(
  body: Body,
  garment: Pick<Garment, 'parts'>,
  frames: SweepFrame[],
  limits: PenetrationConfig,
  afterFrame?: (done: number, total: number) => void,
): Sweep {
  const parts = measuredParts(garment, limits)
  if (parts.length === 0) {
    throw new InputError({
      place: 'expect.penetration',
      message: 'Every part is ignored or a bodyshell, so there is no cloth to check.',
      fix: 'Take a part out of ignore_parts, or remove this block.',
    })
  }
  const scene = new PosedScene(body, parts)
  const meter = new FrameMeter(scene, limits.depth_mm)
  const bands = Object.entries(limits.gape).map(([name, band]) => new GapeBand(name, band, body, garment.parts))
  const rest = scene.joined.mesh
  const figures = {
    standOff: standOff(rest, meter.restAreas, scene.solid),
    areaPerVertex: meter.restAreas.reduce((sum, area) => sum + area, 0) / (rest.positions.length / 3),
  }
  const stretchOf = frames.some((frame) => frame.pose) ? stretchMeter(rest) : undefined
  const measured = frames.map((frame, index): MeasuredFrame => {
    scene.setPose(frame.pose)
    const contacts = meter.measure()
    const exposures = Object.fromEntries(bands.map((band) => [band.name, band.measure(frame.pose)]))
    afterFrame?.(index + 1, frames.length)
    return { ...frame, ...contacts, exposures, stretch: stretchOf?.(scene.cloth.positions) ?? 1 }
  })
  return { parts, frames: measured, ...figures }
}
