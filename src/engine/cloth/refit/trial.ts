/** One way in which the garment might be worn, improved by articulated closest-point steps. */
import type { Vec3 } from '../../../shared/model'
import { Deformer } from '../../core/geometry/deformer'
import { boundsOf } from '../../core/geometry/mesh'
import { type Alignment, alignPositions } from '../prepare/align'
import type { Dummy } from './dummy'
import { type FigurePose, ONE_SIDED, poseFigure } from './figure'
import { LeastSquares } from './least-squares'
import type { OrientedPoints } from './outer-points'

export interface Start {
  alignment: Alignment
  /** The figure's freedoms. */
  values: Float64Array
  /** The scale that the garment probably has, and by what share that may be off. */
  scale: { likely: number; spread: number }
  /** Whether its size is that of a real unit. */
  isInUnits: boolean
  /** Whether the file's origin seems to be on the floor, under the avatar. */
  isAtWornHeight: boolean
  /** Loose cloth draws a limb to whichever side is nearer, so a garment that is its own mirror image gets such a pose. */
  isSymmetric: boolean
  /** Added to the cost of an unusual reading of the file. */
  handicap: number
}

/** Cloth lies about this far from skin that carries it, and gaps are measured in units of `GAP`. */
const EASE = 0.008
const GAP = 0.02
/** Metres of distance that count as much as a normal that is 60 degrees off. */
const NORMAL_REACH = 0.06
/** Cloth may hang far from the skin, unless it faces up: then something carries it. */
const HANGING_PULL = 0.1
const CARRIED_PULL = 2
const FACING_COST = 0.6
/** The cost of being one spread away from what is likely. */
const PRIOR = 0.008
const SLIM_SPREAD = 0.06
const MOST_SLIM = 0.22
const FLOOR_SPREAD = 0.035
const DAMPING = 0.004
const FIXED = 1e7

/** The unknowns that come before the figure's freedoms. The first three move the garment. */
const [SCALE, SLIM, FREEDOMS] = [3, 4, 5]

type Contact = 'inside' | 'carried' | 'hanging'

export class Trial {
  alignment: Alignment
  readonly values: Float64Array
  /** By what share the avatar was slimmer than the body. */
  slim = 0
  pose: FigurePose
  /** How badly cloth and skin agree, and that plus how unlikely the pose and placement are. */
  misfit = Infinity
  cost = Infinity
  private isHeld = false
  private readonly row: Float64Array
  private centre: Vec3 = [0, 0, 0]

  constructor(
    private readonly dummy: Dummy,
    private readonly cloth: OrientedPoints,
    readonly start: Start,
  ) {
    this.alignment = start.alignment
    this.values = start.values.slice()
    this.pose = poseFigure(dummy.figure, this.values)
    this.row = new Float64Array(FREEDOMS + this.values.length)
  }

  /** Takes `steps` steps on the first few points of cloth and skin. */
  improve(steps: number, clothCount: number, skinCount: number): void {
    const points = this.cloth.points.subarray(0, clothCount * 3)
    const turning: Alignment = { ...this.alignment, scale_z: 1, offset: [0, 0, 0] }
    const normals = alignPositions(this.cloth.normals.subarray(0, clothCount * 3), turning)
    for (let step = 0; step < steps; step++) {
      const system = new LeastSquares(this.row.length)
      const cloth = { points: alignPositions(points, this.alignment), normals }
      this.centre = meanOf(cloth.points)
      this.misfit = this.addMatches(system, cloth, this.posedSkin(skinCount))
      this.cost = this.misfit + this.addPriors(system) + this.start.handicap
      this.move(system.solve())
    }
  }

  /** Scales the garment about its top and raises it, and from then on keeps that size and height. */
  hold(growth: number, lift: number): void {
    const top = boundsOf(alignPositions(this.cloth.points, this.alignment)).max[2]
    this.centre = [this.centre[0], this.centre[1], top]
    const change = new Float64Array(this.row.length)
    change.set([0, 0, lift, Math.log(growth)])
    this.move(change)
    this.isHeld = true
  }

  private posedSkin(count: number): OrientedPoints {
    const { figure, skin, radii, points, normals } = this.dummy
    const { matrices } = this.pose
    const positions = points.slice(0, count * 3)
    for (let i = 0; i < positions.length; i++) positions[i] -= normals[i] * radii[(i / 3) | 0] * this.slim
    const turns = matrices.slice()
    for (let first = 12; first < turns.length; first += 16) turns.fill(0, first, first + 3)
    return {
      points: Deformer.ofMatrices(figure.body.rig, matrices).mesh({ positions, skin }),
      normals: Deformer.ofMatrices(figure.body.rig, turns).mesh({ positions: normals.subarray(0, count * 3), skin }),
    }
  }

  private addMatches(system: LeastSquares, cloth: OrientedPoints, skin: OrientedPoints): number {
    const { figure, area } = this.dummy
    const { size } = figure
    const unit = GAP * size
    const spacing = Math.sqrt((area * 3) / skin.points.length)
    const share = 3 / cloth.points.length
    let total = 0
    for (let i = 0; i < cloth.points.length; i += 3) {
      const index = nearestAlike(cloth, i, skin, (NORMAL_REACH * size) ** 2)
      const ask = (x: number, y: number, z: number, excess: number, strength: number, kind: Contact): void => {
        const squared = (excess / unit) ** 2
        const root = Math.sqrt(1 + squared)
        total += strength * (kind === 'inside' ? 2 * (root - 1) : Math.log(1 + squared))
        this.fillRow(cloth.points, i, skin, index, x, y, z)
        // Cloth that hangs loose would draw the body to whichever side of it is nearer.
        if (kind === 'hanging') this.row.fill(0, 0, 2).fill(0, FREEDOMS)
        system.addRow(this.row, -excess, (share * strength) / (kind === 'inside' ? root : 1 + squared) / unit ** 2)
      }
      const j = index * 3
      const [nx, ny, nz] = [skin.normals[j], skin.normals[j + 1], skin.normals[j + 2]]
      const dx = cloth.points[i] - skin.points[j]
      const dy = cloth.points[i + 1] - skin.points[j + 1]
      const dz = cloth.points[i + 2] - skin.points[j + 2]
      const gap = dx * nx + dy * ny + dz * nz
      const carried = CARRIED_PULL * Math.max(0, cloth.normals[i + 2]) ** 2
      const excess = gap - EASE * size
      if (excess < 0) ask(nx, ny, nz, excess, 1 + carried, 'inside')
      else ask(nx, ny, nz, excess, HANGING_PULL + carried, carried > HANGING_PULL * 3 ? 'carried' : 'hanging')
      const [sx, sy, sz] = [dx - gap * nx, dy - gap * ny, dz - gap * nz]
      const aside = Math.sqrt(sx * sx + sy * sy + sz * sz)
      if (aside > spacing) ask(sx / aside, sy / aside, sz / aside, aside - spacing, HANGING_PULL + carried, 'carried')
      total += FACING_COST * (1 - nx * cloth.normals[i] - ny * cloth.normals[i + 1] - nz * cloth.normals[i + 2])
    }
    return total * share
  }

  /** How each unknown changes the distance from a point of skin to a point of cloth, along a direction. */
  private fillRow(
    cloth: Float32Array,
    i: number,
    skin: OrientedPoints,
    index: number,
    x: number,
    y: number,
    z: number,
  ): void {
    const { row, centre } = this
    const { figure, shares, radii } = this.dummy
    const { frames } = this.pose
    const j = index * 3
    row.fill(0)
    row[0] = x
    row[1] = y
    row[2] = z
    row[SCALE] = x * (cloth[i] - centre[0]) + y * (cloth[i + 1] - centre[1]) + z * (cloth[i + 2] - centre[2])
    row[SLIM] = radii[index] * (x * skin.normals[j] + y * skin.normals[j + 1] + z * skin.normals[j + 2])
    for (let joint = 0; joint < figure.joints.length; joint++) {
      const share = shares[index * figure.joints.length + joint]
      if (share === 0) continue
      const { kind, freedom } = figure.joints[joint]
      const f = joint * 6
      const rx = skin.points[j] - frames[f + 3]
      const ry = skin.points[j + 1] - frames[f + 4]
      const rz = skin.points[j + 2] - frames[f + 5]
      const speed =
        kind === 'turn'
          ? frames[f] * (ry * z - rz * y) + frames[f + 1] * (rz * x - rx * z) + frames[f + 2] * (rx * y - ry * x)
          : frames[f] * x + frames[f + 1] * y + frames[f + 2] * z
      row[FREEDOMS + freedom] -= share * speed
    }
  }

  private addPriors(system: LeastSquares): number {
    const { freedoms, size, floor } = this.dummy.figure
    const { start, alignment, row } = this
    let total = 0
    const expect = (index: number, off: number, spread: number): void => {
      total += PRIOR * (off / spread) ** 2
      system.addValue(index, -off, PRIOR / spread ** 2)
      system.addValue(index, 0, DAMPING / spread ** 2)
    }
    for (let axis = 0; axis < 3; axis++) system.addValue(axis, 0, DAMPING / (GAP * size) ** 2)
    expect(SCALE, Math.log(alignment.scale_z / start.scale.likely), start.scale.spread)
    expect(SLIM, this.slim, SLIM_SPREAD)
    freedoms.forEach(({ spread }, index) => {
      expect(FREEDOMS + index, this.values[index] - start.values[index], spread)
    })
    if (start.isSymmetric) this.keepSymmetric(system)
    if (this.isHeld) for (const index of [2, SCALE]) system.addValue(index, 0, FIXED)
    if (!start.isAtWornHeight) return total
    row.fill(0)
    row[2] = 1
    row[SCALE] = alignment.offset[2] - this.centre[2]
    const weight = PRIOR / (FLOOR_SPREAD * size) ** 2
    system.addRow(row, floor - alignment.offset[2], weight)
    return total + weight * (floor - alignment.offset[2]) ** 2
  }

  private keepSymmetric(system: LeastSquares): void {
    const { row, values } = this
    const { freedoms } = this.dummy.figure
    system.addValue(0, 0, FIXED)
    freedoms.forEach(({ name, spread }, index) => {
      if (ONE_SIDED.includes(name)) system.addValue(FREEDOMS + index, 0, FIXED)
      if (!name.endsWith('_l')) return
      const twin = freedoms.findIndex((other) => other.name === name.replace(/l$/, 'r'))
      row.fill(0)
      row[FREEDOMS + index] = 1
      row[FREEDOMS + twin] = -1
      // Short sleeves are too little of the cloth to spoil its symmetry, so the arms may still differ.
      system.addRow(row, values[twin] - values[index], name.startsWith('arm_') ? PRIOR / spread ** 2 : FIXED)
    })
  }

  private move(change: Float64Array): void {
    const { figure } = this.dummy
    const { alignment, centre } = this
    const growth = Math.exp(change[SCALE])
    const offset = alignment.offset.map((old, axis) => centre[axis] + (old - centre[axis]) * growth + change[axis])
    this.alignment = { ...alignment, scale_z: alignment.scale_z * growth, offset: offset as Vec3 }
    this.slim = Math.min(MOST_SLIM, Math.max(0, this.slim + change[SLIM]))
    figure.freedoms.forEach(({ low, high }, index) => {
      this.values[index] = Math.min(high, Math.max(low, this.values[index] + change[FREEDOMS + index]))
    })
    this.pose = poseFigure(figure, this.values)
  }
}

/** The point of skin that is near and faces the same way, so that cloth inside the body finds its own side. */
function nearestAlike(cloth: OrientedPoints, i: number, { points, normals }: OrientedPoints, weight: number): number {
  const [x, y, z] = [cloth.points[i], cloth.points[i + 1], cloth.points[i + 2]]
  const [nx, ny, nz] = [cloth.normals[i], cloth.normals[i + 1], cloth.normals[i + 2]]
  let least = Infinity
  let nearest = 0
  for (let j = 0; j < points.length; j += 3) {
    const squared = (points[j] - x) ** 2 + (points[j + 1] - y) ** 2 + (points[j + 2] - z) ** 2
    if (squared >= least) continue
    const cost = squared + 2 * weight * (1 - normals[j] * nx - normals[j + 1] * ny - normals[j + 2] * nz)
    if (cost >= least) continue
    least = cost
    nearest = j
  }
  return nearest / 3
}

export function meanOf(points: Float32Array): Vec3 {
  const mean: Vec3 = [0, 0, 0]
  for (let i = 0; i < points.length; i++) mean[i % 3] += (points[i] * 3) / points.length
  return mean
}
