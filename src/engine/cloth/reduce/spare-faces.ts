import type { Bvh } from '../../core/geometry/bvh'
import { SurfacePoint } from '../../core/geometry/triangle'
import type { Facts } from './facts'
import { uncoveredFaces } from './holes'
import { findInnerShell } from './inner-shell'
import { findOrphans } from './orphans'
import type { Rays } from './shell-probes'
import { findThreads } from './threads'

const SHELL_SAMPLES = 600
/** Shells part at seams and folds, so cloth is still in place at this many times its usual thickness. */
const THICKNESS_SLACK = 3

/** The faces that a garment can do without, because other cloth lies right beside them: inner shells and topstitching. */
export class SpareFaces {
  /** For each spare face, a group that is dropped or kept as one; -1 for the rest. */
  readonly groups: Int32Array
  /** The distance between the shells in metres, or 0 for cloth of one layer. */
  readonly thickness: number
  readonly isLayered: boolean
  /** The group of the inner shell's leftover scraps. They are out of sight, so no cloth has to cover their place. */
  private readonly orphanGroup: number
  private readonly firstThreadGroup: number

  static of(facts: Facts, rays: Rays): SpareFaces | undefined {
    const shell = findInnerShell(facts, rays)
    const isThread = findThreads(facts)
    return shell || isThread ? new SpareFaces(facts, rays, shell, isThread) : undefined
  }

  private constructor(
    private readonly facts: Facts,
    rays: Rays,
    shell: ReturnType<typeof findInnerShell>,
    private readonly isThread?: Uint8Array,
  ) {
    const { indices, areas, pieceOfVertex } = facts
    this.groups = shell?.patches ?? new Int32Array(areas.length).fill(-1)
    this.thickness = shell?.thickness ?? 0
    this.isLayered = shell?.isLayered ?? false
    this.orphanGroup = 2 * areas.length
    this.firstThreadGroup = this.orphanGroup + 1
    if (shell && !shell.isLayered)
      for (const face of findOrphans(facts, this.groups, rays)) this.groups[face] = this.orphanGroup
    for (let face = 0; isThread && face < areas.length; face++) {
      const piece = pieceOfVertex[indices[face * 3]]
      if (isThread[piece]) this.groups[face] = this.firstThreadGroup + piece
    }
  }

  count(): { shellFaces: number; threadFaces: number } {
    const { groups, firstThreadGroup } = this
    let shellFaces = 0
    let threadFaces = 0
    for (let face = 0; face < groups.length; face++) {
      if (groups[face] >= firstThreadGroup) threadFaces++
      else if (groups[face] >= 0) shellFaces++
    }
    return { shellFaces, threadFaces }
  }

  /** Takes back each group that has no cloth of `result` within `reach`, and says whether there was one. */
  keepUncovered(result: Bvh, reach: number): boolean {
    const { groups } = this
    const kept = new Set([...this.uncoveredShell(result, reach), ...this.looseThreads(result, reach)])
    for (let face = 0; kept.size > 0 && face < groups.length; face++) if (kept.has(groups[face])) groups[face] = -1
    return kept.size > 0
  }

  private uncoveredShell(result: Bvh, reach: number): number[] {
    const { facts, groups, thickness, orphanGroup } = this
    const weights = facts.areas.slice()
    for (let face = 0; face < groups.length; face++) {
      if (groups[face] < 0 || groups[face] >= orphanGroup) weights[face] = 0
    }
    const faces = uncoveredFaces(facts, weights, SHELL_SAMPLES, result, reach + thickness * THICKNESS_SLACK)
    return faces.map((face) => groups[face])
  }

  /** A thread that leaves the cloth anywhere is a strap, a cord or a fringe. */
  private looseThreads(result: Bvh, reach: number): number[] {
    const { positions, pieceOfVertex } = this.facts
    const isSpare = this.isThread
    const hit = new SurfacePoint()
    const loose: number[] = []
    for (let vertex = 0; isSpare && vertex < pieceOfVertex.length; vertex++) {
      const piece = pieceOfVertex[vertex]
      const at = vertex * 3
      if (!isSpare[piece]) continue
      if (result.closest(positions[at], positions[at + 1], positions[at + 2], reach + this.thickness, hit)) continue
      isSpare[piece] = 0
      loose.push(this.firstThreadGroup + piece)
    }
    return loose
  }
}
