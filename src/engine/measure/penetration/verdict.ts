/** Holds a sweep's measurements to the author's limits. */
import type { PenetrationConfig } from '../../../shared/config/penetration'
import type { Vec3 } from '../../../shared/model'
import type { ContactFigures, GateFailure, PenetrationMetrics } from '../../../shared/reports'
import { matchesPattern } from '../../core/names/clip-names'
import { contactFigures, round } from './frame-meter'
import type { SweepFrame } from './pose-list'
import type { MeasuredFrame, Sweep } from './sweep'

const BASE_POKE_CM2 = 1

export interface FrameFailure {
  frame: MeasuredFrame
  failure: GateFailure
  /** How many times over its limit, to rank frames for pictures. */
  severity: number
}

export type FrameLimits = Pick<PenetrationMetrics['limits'], 'max_verts' | 'max_poke_cm2'>

export class SweepJudge {
  readonly limits: PenetrationMetrics['limits']
  private readonly byClip = new Map<string, FrameLimits>()

  constructor(
    private readonly sweep: Sweep,
    private readonly config: PenetrationConfig,
    private readonly boneNames: string[],
    /** `max_verts_rest` is for the rest frame of a full sweep; G3 holds the rest pose to `max_verts`. */
    private readonly gate: 'g3' | 'g5',
  ) {
    this.limits = {
      count: config.count,
      depth_mm: config.depth_mm,
      max_verts: config.max_verts,
      max_verts_rest: (gate === 'g5' ? config.max_verts_rest : undefined) ?? config.max_verts,
      max_poke_cm2: this.pokeLimit(config.max_verts),
    }
  }

  failures(): FrameFailure[] {
    return this.sweep.frames.flatMap((frame) => [...this.contactFailures(frame), ...this.gapeFailures(frame)])
  }

  limitsIn({ ref, wanted }: SweepFrame): FrameLimits {
    if (ref.source === 'rest')
      return { max_verts: this.limits.max_verts_rest, max_poke_cm2: this.pokeLimit(this.limits.max_verts_rest) }
    if (ref.source !== 'clip' || wanted === undefined) return this.limits
    const limits = this.byClip.get(wanted) ?? this.clipLimits([wanted, ref.clip])
    this.byClip.set(wanted, limits)
    return limits
  }

  /** The entry of `clip_limits` for a clip that goes by these names: the one that names it, or else the first to match. */
  private clipLimits(names: string[]): FrameLimits {
    const entries = Object.entries(this.config.clip_limits)
    const [, own] =
      entries.find(([key]) => names.includes(key)) ??
      entries.find(([pattern]) => names.some((name) => matchesPattern(name, pattern))) ??
      []
    const max_verts = own?.max_verts ?? this.limits.max_verts
    return { max_verts, max_poke_cm2: own?.max_poke_cm2 ?? this.pokeLimit(max_verts) }
  }

  private pokeLimit(maxVerts: number): number {
    return this.config.max_poke_cm2 ?? round(BASE_POKE_CM2 + maxVerts * this.sweep.areaPerVertex * 1e4, 3)
  }

  /** The limits are on the whole garment. Each part that adds to a passed limit gets a failure. */
  private contactFailures(frame: MeasuredFrame): FrameFailure[] {
    const ownRestLimit = !frame.pose && this.gate === 'g5' && this.config.max_verts_rest !== undefined
    const { max_verts: maxVerts, max_poke_cm2: maxPoke } = this.limitsIn(frame)
    const visibleOnly = this.limits.count === 'visible'
    const counted = (figures: ContactFigures): number => (visibleOnly ? figures.visible_verts : figures.verts)
    const total = contactFigures(frame.total, this.boneNames)
    const ofAll = (own: number, all: number): string => (own === all ? '' : `${all} on all parts, `)
    return frame.parts.flatMap((tally, index) => {
      const own = contactFigures(tally, this.boneNames)
      const tooMany = counted(total) > maxVerts && counted(own) > 0
      const tooLarge = total.poke_cm2 > maxPoke && own.poke_cm2 > 0
      if (!tooMany && !tooLarge) return []
      const verts = `${counted(own)} ${counted(own) === 1 ? 'vertex' : 'vertices'} ${visibleOnly ? 'under visible skin' : 'inside the body'}`
      const faults = [
        tooMany && `${verts} (${ofAll(counted(own), counted(total))}limit ${maxVerts})`,
        tooLarge &&
          `${round(own.poke_cm2, 2)} cm² of skin showing (${ofAll(round(own.poke_cm2, 2), round(total.poke_cm2, 2))}limit ${maxPoke})`,
      ]
      const depthMm = tally.fault && (visibleOnly || !tooMany) ? tally.fault.depth * 1000 : own.max_depth_mm
      const failure: GateFailure = {
        part: this.sweep.parts[index].name,
        detail: `${faults.filter(Boolean).join(' and ')}, up to ${round(depthMm, 1)} mm deep, at ${own.bones.join(', ')}`,
        frame: frame.label,
        rule: !tooMany ? 'max_poke_cm2' : ownRestLimit ? 'max_verts_rest' : 'max_verts',
        ...aim(tally.fault),
        bones: own.bones,
      }
      return [{ frame, failure, severity: own.poke_cm2 + counted(own) / 100 }]
    })
  }

  private gapeFailures(frame: MeasuredFrame): FrameFailure[] {
    return Object.entries(this.config.gape).flatMap(([name, band]) => {
      if (!frame.pose && !band.check_rest) return []
      const { vertices, middle } = frame.exposures[name]
      const increase = vertices.length - this.sweep.frames[0].exposures[name].vertices.length
      const maxExposed = band.max_exposed_verts ?? (band.max_exposed_delta === undefined ? 0 : Infinity)
      const tooMany = vertices.length > maxExposed
      if (!tooMany && increase <= (band.max_exposed_delta ?? Infinity)) return []
      const failure: GateFailure = {
        part: name,
        detail: tooMany
          ? `gape: ${vertices.length} body vertices exposed (limit ${maxExposed})`
          : `gape: ${increase} more body vertices exposed than at rest (limit ${band.max_exposed_delta})`,
        frame: frame.label,
        rule: tooMany ? 'max_exposed_verts' : 'max_exposed_delta',
        ...aim(middle),
      }
      return [{ frame, failure, severity: vertices.length }]
    })
  }
}

function aim(fault?: { at: Vec3; outward: Vec3 }): Pick<GateFailure, 'at' | 'outward'> {
  const rounded = ([x, y, z]: Vec3): Vec3 => [round(x, 4), round(y, 4), round(z, 4)]
  return fault ? { at: rounded(fault.at), outward: rounded(fault.outward) } : {}
}
