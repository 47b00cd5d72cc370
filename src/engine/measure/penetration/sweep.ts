import type { PenetrationConfig } from '../../../shared/config/penetration'
import { InputError } from '../../../shared/errors'
import type { Body, Garment, Part } from '../../../shared/model'
import { sumOf } from '../../core/geometry/area-sample'
import { joinMeshes } from '../../core/geometry/join'
import { faceAreas } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import { startHelpers } from '../../core/threads/helpers'
import { parallelMap } from '../../core/threads/pool'
import { standOff } from './cloth-figures'
import type { SweepFrame } from './pose-list'
import { type FrameMeasures, sweepTask } from './sweep-task'

/** Fewer frames than this are measured before a new helper has warmed up. */
const FRAMES_WORTH_HELP = 60

export interface MeasuredFrame extends SweepFrame, FrameMeasures {}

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

export async function sweep(
  body: Body,
  garment: Pick<Garment, 'parts'>,
  frames: SweepFrame[],
  limits: PenetrationConfig,
  afterFrame?: (done: number, total: number) => void,
): Promise<Sweep> {
  const parts = measuredParts(garment, limits)
  if (parts.length === 0) {
    throw new InputError({
      place: 'expect.penetration',
      message: 'Every part is ignored or a bodyshell, so there is no cloth to check.',
      fix: 'Take a part out of ignore_parts, or remove this block.',
    })
  }
  const rest = joinMeshes(parts.map((part) => part.mesh)).mesh
  if (frames.length >= FRAMES_WORTH_HELP) startHelpers()
  const needsClips = body.mesh.posedAs !== undefined || garment.parts.some(({ swing }) => swing)
  const setup = {
    body: { rig: body.rig, mesh: body.mesh },
    parts,
    allParts: garment.parts,
    // Only swinging cloth needs a pose's clip, and copying a pack's clips to a helper takes as long as twenty frames.
    poses: frames.map(({ pose }) => (needsClips || !pose ? pose : { ...pose, moment: undefined })),
    limits,
  }
  const measures = await parallelMap(sweepTask, setup, frames.length, afterFrame)
  const areas = faceAreas(rest)
  return {
    parts,
    frames: frames.map((frame, index) => ({ ...frame, ...measures[index] })),
    standOff: standOff(rest, areas, solidOf(body.mesh)),
    areaPerVertex: sumOf(areas, 0, areas.length) / (rest.positions.length / 3),
  }
}
