/**
 * One step of quasi-static cloth in one pose, by projected Gauss-Seidel on the control points' offsets at rest.
 * Contacts are hard. The rest is soft: smooth offsets, links that keep near their length, and a pull towards where
 * skinning and gravity would have the cloth.
 */
import { gather } from '../../core/geometry/cloth'
import { distanceBetween } from '../../core/geometry/topology'
import type { ControlPoints } from './control-points'
import { EdgeStrain } from './edge-strain'
import { type HalfSpaces, PLANES } from './half-spaces'
import type { PosedCloth } from './posed-cloth'
import type { WornCloth } from './worn-cloth'

const SWEEPS = 4
const OVER_RELAXATION = 1.2
/** A push fades over this many metres of tight cloth, and this many times the clearance at rest more, up to the most. */
const SPREAD = { least: 0.03, share: 1.5, most: 0.12 }
/** A hem is held this many times as firmly as other cloth. */
const HEM_HOLD = 2
/** A link may stretch to this ratio, and by this share of what plain skinning stretches it beyond that. */
const STRETCH = { free: 1.1, share: 0.4 }
/** A link may shrink to this share of its length at rest or under plain skinning, whichever is less. */
const SHRINK = 0.85
const LINK_STIFFNESS = 3
/** Loose cloth falls by this share of its clearance at rest beyond the first `SNUG` metres. */
const SAG = 0.5
/**
 * No point leaves plain skinning by more than this many metres and this many times its clearance at rest, so a contact
 * that cannot be met does not draw the cloth into a spike. A step that the gate's measure confirms may go farther.
 * Cloth that is not on the legs has its own, lower figures: it slides far less, and an armpit would crumple it.
 */
const REACH = { least: 0.018, share: 1.2, upper: 0.014, upperShare: 0.3, checked: 1.8 }
/** Where bones pull opposite ways and cancel an offset, this share of its square still counts towards the reach. */
const LEAST_SHOWN = 0.1
const SNUG = 0.02
/** When only faults are mended, this many rings of points round them move. */
const RINGS = 2

/**
 * `settle` relaxes all of the cloth. `clear` moves only the cloth that is too near the skin. `check` measures the pose
 * as the gate does, and moves only the cloth that skin shows through.
 */
export type StepKind = 'settle' | 'clear' | 'check'

export class Relaxation {
  /** The points' positions during the step, and under plain skinning. */
  private readonly moved: Float32Array
  private readonly skinned: Float32Array
  /** The step's changes plus the share of the offsets that is settling. This is what is kept smooth and small. */
  private readonly field: Float32Array
  private readonly goals: Float32Array
  private readonly holds: Float32Array
  private readonly reaches: Float32Array
  private readonly sags: Float32Array
  private readonly restLengths: Float32Array
  /** For each link, the least and the greatest length. */
  private readonly limits: Float32Array
  private readonly active: Uint32Array
  private readonly strain: EdgeStrain
  private reachScale = 1
  private readonly rings: Uint8Array

  constructor(
    cloth: WornCloth,
    private readonly points: ControlPoints,
    private readonly posed: PosedCloth,
    private readonly halfSpaces: HalfSpaces,
  ) {
    const { vertices, links, isHem } = points
    const clearances = gather(cloth.clearances, 1, vertices)
    this.strain = new EdgeStrain(cloth, points, posed)
    this.moved = new Float32Array(vertices.length * 3)
    this.skinned = new Float32Array(vertices.length * 3)
    this.field = new Float32Array(vertices.length * 3)
    this.goals = new Float32Array(vertices.length * 3)
    this.active = new Uint32Array(vertices.length)
    this.rings = new Uint8Array(vertices.length)
    this.limits = new Float32Array(links.columns.length * 2)
    this.restLengths = new Float32Array(links.columns.length)
    this.reaches = clearances.map((clearance, point) =>
      cloth.isOnLegs[vertices[point]]
        ? REACH.least + REACH.share * clearance
        : REACH.upper + REACH.upperShare * clearance,
    )
    this.sags = clearances.map((clearance) => SAG * Math.max(0, clearance - SNUG))
    this.holds = clearances.map((clearance, point) => {
      let moment = 0
      for (let link = links.starts[point]; link < links.starts[point + 1]; link++) {
        this.restLengths[link] = distanceBetween(cloth.mesh.positions, vertices[point], vertices[links.columns[link]])
        moment += links.values[link] * this.restLengths[link] ** 2
      }
      const spread = Math.min(SPREAD.most, SPREAD.least + SPREAD.share * clearance)
      return (moment / 4 / spread ** 2 + 1e-3) * (isHem[point] ? HEM_HOLD : 1)
    })
  }

  /**
   * Gives the change to each point's offset. At a `settling` of 1 the cloth heads for its best shape in this pose
   * alone, and at 0 it keeps all that other poses have asked of it.
   */
  step(offsets: Float32Array, settling: number, kind: StepKind): Float32Array {
    const count = this.activate(kind !== 'settle')
    this.reachScale = kind === 'check' ? REACH.checked : 1
    const { skinned, moved, field, active } = this
    const { turns } = this.posed
    const { vertices } = this.points
    for (let point = 0; point < vertices.length; point++) {
      for (let row = 0, at = point * 3, t = vertices[point] * 9; row < 3; row++, t++) {
        skinned[at + row] = this.posed.skinned[vertices[point] * 3 + row]
        moved[at + row] =
          skinned[at + row] + turns[t] * offsets[at] + turns[t + 3] * offsets[at + 1] + turns[t + 6] * offsets[at + 2]
        field[at + row] = settling * offsets[at + row]
      }
    }
    for (let i = 0; i < count; i++) this.prepare(active[i], settling)
    this.strain.find()
    const changes = new Float32Array(offsets.length)
    for (let sweep = 0; sweep < SWEEPS; sweep++)
      for (let i = 0; i < count; i++) this.relax(active[sweep % 2 === 0 ? i : count - 1 - i], offsets, changes)
    return changes
  }

  private activate(isLocal: boolean): number {
    const { active, rings } = this
    const { links, isLocked } = this.points
    let count = 0
    for (let point = 0; point < rings.length; point++) {
      rings[point] = +(isLocked[point] === 0 && (!isLocal || this.halfSpaces.isFaulty[point] === 1))
      if (rings[point] === 1) active[count++] = point
    }
    for (let i = 0; isLocal && i < count && rings[active[i]] <= RINGS; i++) {
      for (let link = links.starts[active[i]]; link < links.starts[active[i] + 1]; link++) {
        const other = links.columns[link]
        if (rings[other] !== 0 || isLocked[other] !== 0) continue
        rings[other] = rings[active[i]] + 1
        active[count++] = other
      }
    }
    return count
  }

  private prepare(point: number, settling: number): void {
    const { limits, restLengths, skinned, moved, goals } = this
    const { starts, columns } = this.points.links
    for (let link = starts[point]; link < starts[point + 1]; link++) {
      const plain = distanceBetween(skinned, point, columns[link])
      const length = distanceBetween(moved, point, columns[link])
      const free = restLengths[link] * STRETCH.free
      const least = SHRINK * Math.min(plain, restLengths[link])
      const most = free + STRETCH.share * Math.max(0, plain - free)
      limits[link * 2] = least - (1 - settling) * Math.max(0, least - length)
      limits[link * 2 + 1] = most + (1 - settling) * Math.max(0, length - most)
    }
    // Gravity, as the cloth at rest feels it. The cloth hangs already, so it falls only sideways and a hem keeps its place.
    const t = this.points.vertices[point] * 9
    goals[point * 3] = -settling * this.sags[point] * this.posed.turns[t + 2]
    goals[point * 3 + 1] = -settling * this.sags[point] * this.posed.turns[t + 5]
  }

  private relax(point: number, offsets: Float32Array, changes: Float32Array): void {
    const { moved, field, limits, goals } = this
    const { starts, columns, values } = this.points.links
    const { planes, isBound } = this.halfSpaces
    const { turns } = this.posed
    const at = point * 3
    const t = this.points.vertices[point] * 9
    let total = this.holds[point]
    let dx = total * goals[at]
    let dy = total * goals[at + 1]
    let dz = total * goals[at + 2]
    let stiffness = 0
    let pullX = 0
    let pullY = 0
    let pullZ = 0
    for (let link = starts[point], end = starts[point + 1]; link < end; link++) {
      const other = columns[link] * 3
      const strength = values[link]
      total += strength
      dx += strength * field[other]
      dy += strength * field[other + 1]
      dz += strength * field[other + 2]
      const x = moved[other] - moved[at]
      const y = moved[other + 1] - moved[at + 1]
      const z = moved[other + 2] - moved[at + 2]
      const squared = x * x + y * y + z * z + 1e-14
      const least = limits[link * 2]
      const most = limits[link * 2 + 1]
      if (squared <= most * most && squared >= least * least) continue
      const pull = LINK_STIFFNESS * strength * (1 - (squared > most * most ? most : least) / Math.sqrt(squared))
      stiffness += LINK_STIFFNESS * strength
      pullX += pull * x
      pullY += pull * y
      pullZ += pull * z
    }
    const { pulls, stiffnesses } = this.strain
    dx += pulls[at] - stiffnesses[point] * changes[at]
    dy += pulls[at + 1] - stiffnesses[point] * changes[at + 1]
    dz += pulls[at + 2] - stiffnesses[point] * changes[at + 2]
    const scale = OVER_RELAXATION / (total + stiffness + stiffnesses[point])
    dx = scale * (dx - total * field[at] + turns[t] * pullX + turns[t + 1] * pullY + turns[t + 2] * pullZ)
    dy = scale * (dy - total * field[at + 1] + turns[t + 3] * pullX + turns[t + 4] * pullY + turns[t + 5] * pullZ)
    dz = scale * (dz - total * field[at + 2] + turns[t + 6] * pullX + turns[t + 7] * pullY + turns[t + 8] * pullZ)
    for (let plane = point * PLANES * 4, end = plane + isBound[point] * PLANES * 4; plane < end; plane += 4) {
      const lack =
        planes[plane + 3] -
        planes[plane] * (changes[at] + dx) -
        planes[plane + 1] * (changes[at + 1] + dy) -
        planes[plane + 2] * (changes[at + 2] + dz)
      if (lack <= 0) continue
      dx += lack * planes[plane]
      dy += lack * planes[plane + 1]
      dz += lack * planes[plane + 2]
    }
    const x = offsets[at] + changes[at] + dx
    const y = offsets[at + 1] + changes[at + 1] + dy
    const z = offsets[at + 2] + changes[at + 2] + dz
    let shown = (x * x + y * y + z * z) * LEAST_SHOWN
    for (let row = t; row < t + 3; row++) shown += (turns[row] * x + turns[row + 3] * y + turns[row + 6] * z) ** 2
    const excess = 1 - (this.reachScale * this.reaches[point]) / Math.sqrt(shown)
    if (excess > 0) {
      dx -= excess * x
      dy -= excess * y
      dz -= excess * z
    }
    for (let row = 0; row < 3; row++) {
      const move = row === 0 ? dx : row === 1 ? dy : dz
      changes[at + row] += move
      field[at + row] += move
      moved[at + row] += turns[t + row] * dx + turns[t + 3 + row] * dy + turns[t + 6 + row] * dz
    }
  }
}
