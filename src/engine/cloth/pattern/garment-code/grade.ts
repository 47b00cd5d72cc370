/**
 * Grades a specification from the body that it was cut for to ours. As a tailor does, it adds the difference between
 * the two bodies and keeps the design's ease and fullness.
 */
import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../../shared/model'
import type { Panel } from '../../../../shared/pattern'
import type { Measures } from '../measure'
import { UP } from '../placing'
import { spread } from '../tape'
import type { CutFor } from './measurements'
import { reshape } from './reshape'

/** One height on the body that the pattern was cut for, and what it becomes on ours. */
interface Landmark {
  z: number
  newZ: number
  /** Half the width of a front or a back that is as wide as the body there. */
  halfWidth: number
  /** Our body's girth divided by that of the body that the pattern was cut for. */
  ratio: number
}

export function grade(panels: Panel[], cutFor: CutFor, body: Measures): void {
  const armRatio = body.arms.l.length / cutFor.arm_length
  const [trunk, leg] = [false, true].map((isLeg) => landmarksOf(cutFor, body, isLeg))
  for (const panel of panels) {
    const { on, across, up } = panel.placement
    if (on.startsWith('arm')) {
      panel.placement.origin = vec3.scale([0, 0, 0], panel.placement.origin, armRatio) as Vec3
      for (const edge of panel.edges) edge.points = edge.points.map(([x, y]) => [x * armRatio, y * armRatio])
      continue
    }
    const level = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], UP, vec3.cross([0, 0, 0], across, up)))
    reshape(panel, (point) => {
      const { newZ, halfWidth, ratio } = between(on.startsWith('leg') ? leg : trunk, point[2])
      const overBody = Math.min(halfWidth, Math.max(-halfWidth, vec3.dot(point, level)))
      return vec3.scaleAndAdd([0, 0, 0], [0, 0, newZ - point[2]], level, overBody * (ratio - 1)) as Vec3
    })
  }
}

function landmarksOf(cutFor: CutFor, body: Measures, isLeg: boolean): Landmark[] {
  const neckZ = cutFor.height - cutFor.head_l
  const waistZ = neckZ - cutFor.waist_line
  const at = (z: number, newZ: number, girth: number, newGirth: number): Landmark => ({
    z,
    newZ,
    halfWidth: girth / 4,
    ratio: newGirth / girth,
  })
  const bust = Math.max(...spread(body.waistZ, body.armpitZ).map((z) => body.torso(z).girth))
  const thigh = isLeg ? (cutFor.hips * body.leg(body.crotchZ - 0.02).girth) / cutFor.leg_circ : 0
  const hips = Math.max(body.torso(body.hipZ).girth, thigh)
  const shoulders = (cutFor.bust * 2 * body.shoulder[0]) / cutFor.shoulder_w
  const bustZ = body.neck[1] - ((body.neck[1] - body.waistZ) * cutFor.bust_line) / cutFor.waist_line
  return [
    at(0, body.floorZ, cutFor.hips, hips),
    at(waistZ - cutFor.hips_line, body.hipZ, cutFor.hips, hips),
    at(waistZ, body.waistZ, cutFor.waist, body.torso(body.waistZ).girth),
    at(neckZ - cutFor.bust_line, bustZ, cutFor.bust, bust),
    at(neckZ, body.neck[1], cutFor.bust, Math.max(shoulders, Math.min(bust, cutFor.bust))),
  ]
}

/** Interpolates between landmarks. Cloth above or below them all moves with the nearest. */
function between(landmarks: Landmark[], z: number): Landmark {
  const high = landmarks.find((landmark) => landmark.z > z)
  const low = landmarks.findLast((landmark) => landmark.z <= z)
  if (!low || !high) {
    const end = low ?? landmarks[0]
    return { ...end, z, newZ: end.newZ + z - end.z }
  }
  const mix = (key: keyof Landmark): number => low[key] + ((high[key] - low[key]) * (z - low.z)) / (high.z - low.z)
  return { z, newZ: mix('newZ'), halfWidth: mix('halfWidth'), ratio: mix('ratio') }
}
