/** A body's landmarks and girths, as a tailor would take them. Heights are engine Z. */
import { vec3 } from 'gl-matrix'
import { InputError } from '../../../shared/errors'
import { type Body, INFLUENCES, type Mesh, type Vec3 } from '../../../shared/model'
import type { Vec2 } from '../../../shared/pattern'
import { armMask, findLimbs, type LimbBone, type Side } from '../../core/geometry/limbs'
import { boundsOf } from '../../core/geometry/mesh'
import { worldMatrices } from '../../core/geometry/rig'
import { jointPosition } from '../../core/geometry/turn-bones'
import { middleOf, type Ring, ringRound, slice, spread } from './tape'

const X: Vec3 = [1, 0, 0]
const Y: Vec3 = [0, 1, 0]
const Z: Vec3 = [0, 0, 1]
/** The height for which the templates' allowances are written. */
const ADULT_HEIGHT = 1.75

export interface Arm {
  joint: Vec3
  /** A unit vector from the shoulder to the wrist. */
  direction: Vec3
  length: number
}

export class Measures {
  readonly floorZ: number
  /**
   * The body's scale, where 1 is an adult. Allowances are multiplied by it, so that a child or a giant is dressed in
   * proportion.
   */
  readonly size: number
  readonly centreX: number
  readonly arms: Record<Side, Arm>
  readonly ankleZ: number
  readonly kneeZ: number
  readonly crotchZ: number
  readonly hipZ: number
  readonly waistZ: number
  readonly armpitZ: number
  /** Where the neck meets the shoulder: its distance from the centre, and its height. */
  readonly neck: Vec2
  /** The top of the shoulder: its distance from the centre, and its height. */
  readonly shoulder: Vec2
  /** For each face of the body, whether it would snag a panel on its way in: a foot, or an arm that hangs. */
  readonly snagFaces: Uint8Array
  private readonly armFaces: Uint8Array
  private readonly trunk: Mesh

  /** `file` is named if the body is no humanoid. */
  constructor(
    private readonly body: Body,
    file: string,
  ) {
    const joint = jointFinder(body, file)
    const { min, max } = boundsOf(body.mesh.positions)
    this.floorZ = min[2]
    this.size = (max[2] - min[2]) / ADULT_HEIGHT
    this.centreX = (joint('l', 'thigh')[0] + joint('r', 'thigh')[0]) / 2
    this.armFaces = facesOn(body, armMask(body.rig))
    const indices = body.mesh.indices.filter((_, corner) => !this.armFaces[Math.floor(corner / 3)])
    this.trunk = { positions: body.mesh.positions, indices }
    const arm = (side: Side): Arm => {
      const reach = vec3.subtract([0, 0, 0], joint(side, 'hand'), joint(side, 'upperArm'))
      const direction = vec3.normalize([0, 0, 0], reach) as Vec3
      return { joint: joint(side, 'upperArm'), direction, length: vec3.length(reach) }
    }
    this.arms = { l: arm('l'), r: arm('r') }
    const [shoulderX, , shoulderZ] = this.arms.l.joint
    const thighZ = joint('l', 'thigh')[2]
    const up = (share: number): number => thighZ + (shoulderZ - thighZ) * share
    this.ankleZ = joint('l', 'foot')[2]
    this.kneeZ = joint('l', 'shin')[2]
    this.crotchZ = Math.max(Math.min(...this.profile(0).map(([, z]) => z), up(-0.05)), up(-0.35))
    this.hipZ = bestOf(spread(this.crotchZ, up(0.1)), (z) => this.torso(z).girth)
    this.waistZ = bestOf(spread(up(0.2), up(0.5)), (z) => -this.torso(z).girth)
    this.armpitZ = shoulderZ - this.arm(0.25 * this.arms.l.length).girth / (2 * Math.PI) - 0.035 * this.size
    const heightOf = (face: number): number => body.mesh.positions[body.mesh.indices[face * 3] * 3 + 2]
    this.snagFaces = this.armFaces.map(
      (isOn, face) => +(heightOf(face) < (isOn ? this.armpitZ : this.ankleZ + 0.02 * this.size)),
    )
    this.neck = this.findNeck(shoulderZ)
    const shoulderOut = Math.max(shoulderX - this.centreX, this.neck[0] + 0.06 * this.size)
    this.shoulder = [shoulderOut, this.topAt(shoulderOut)]
  }

  /** Measures round the body at a height, without the arms. Below the crotch the tape takes in both legs. */
  torso(z: number): Ring {
    return ringRound(slice(this.trunk, [0, 0, z], X, Y))
  }

  /** Measures round everything that lies between two heights. */
  torsoBetween(lowZ: number, highZ: number): Ring {
    return ringRound(spread(lowZ, highZ).flatMap((z) => slice(this.trunk, [0, 0, z], X, Y)))
  }

  /** Measures round the left leg at a height. */
  leg(z: number): Ring {
    return ringRound(slice(this.trunk, [0, 0, z], X, Y).filter(([x]) => x > this.centreX))
  }

  /**
   * Measures round the left arm, at a distance from the shoulder. The ring's axes point back and up from the arm's
   * line.
   */
  arm(distance: number): Ring {
    const { joint, direction } = this.arms.l
    const upward = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], direction, Y)) as Vec3
    const { positions, indices } = this.body.mesh
    const arms = { positions, indices: indices.filter((_, corner) => this.armFaces[Math.floor(corner / 3)]) }
    const points = slice(arms, vec3.scaleAndAdd([0, 0, 0], joint, direction, distance) as Vec3, Y, upward)
    return ringRound(points.filter((point) => Math.hypot(...point) < 0.2 * this.size))
  }

  /** The tape's length from a height in front, over the shoulder at `x` from the centre, to that height behind. */
  overShoulder(x: number, z: number): number {
    const topZ = this.topAt(x)
    const above = this.profile(x).filter((point) => point[1] > z && point[1] <= topZ)
    const { min, max } = this.torso(Math.min(z, this.armpitZ))
    return ringRound([...above, [min[1], z], [max[1], z]]).girth - (max[1] - min[1])
  }

  /** The body's Y and Z in the plane at `x` from its centre. */
  private profile(x: number): Vec2[] {
    return slice(this.body.mesh, [this.centreX + x, 0, 0], Y, Z)
  }

  /** The height of the shoulder line, below any ear or hair that overhangs it. */
  private topAt(x: number): number {
    const [, y, jointZ] = this.arms.l.joint
    const heights = this.profile(x)
      .filter((point) => Math.abs(point[0] - y) < 0.08 * this.size && point[1] < jointZ + 0.14 * this.size)
      .map(([, z]) => z)
    return Math.max(jointZ, ...heights)
  }

  private findNeck(shoulderZ: number): Vec2 {
    const widths = spread(shoulderZ + 0.04 * this.size, shoulderZ + 0.2 * this.size).map((z) => this.torso(z))
    const half = Math.min(...widths.map((ring) => ring.max[0] - middleOf(ring)[0] || Infinity), 0.08 * this.size)
    const x = half + 0.025 * this.size
    return [x, this.topAt(x)]
  }
}

const measured = new WeakMap<Body, Measures>()

export function measuresOf(body: Body, file: string): Measures {
  const measures = measured.get(body) ?? new Measures(body, file)
  measured.set(body, measures)
  return measures
}

function jointFinder({ rig }: Body, file: string): (side: Side, bone: LimbBone) => Vec3 {
  const [limbs, world] = [findLimbs(rig), worldMatrices(rig)]
  return (side, bone) => {
    const node = limbs[side][bone]
    if (node !== undefined) return jointPosition(world, node)
    const words = `${side === 'l' ? 'left' : 'right'} ${bone === 'upperArm' ? 'upper arm' : bone}`
    throw new InputError({
      file,
      message: `The body cannot be measured for a pattern: no bone is named as its ${words}.`,
      fix: 'Use a humanoid, and name the bones that were not found in "character.bones".',
    })
  }
}

/** Finds the faces on the marked bones: those where one of these bones has the heaviest weight at most corners. */
function facesOn({ mesh: { indices, skin } }: Body, bones: Uint8Array): Uint8Array {
  const isOn = (corner: number): number => bones[skin.joints[indices[corner] * INFLUENCES]]
  return new Uint8Array(indices.length / 3).map(
    (_, face) => +(isOn(face * 3) + isOn(face * 3 + 1) + isOn(face * 3 + 2) >= 2),
  )
}

function bestOf(heights: number[], score: (z: number) => number): number {
  const scores = heights.map(score)
  return heights[scores.indexOf(Math.max(...scores))]
}
