/** The capsules that a bone of cloth could meet, and how far it keeps from each. */
import { vec3 } from 'gl-matrix'
import type { SwingContact } from '../../../shared/swing'
import type { AimedBone } from './aims'
import { BUILDS } from './builds'
import { type FittedCapsule, offsetFrom, radiiOf } from './capsules'
import type { FreeCloth } from './free-cloth'

/** Lengths are metres on an adult. A contact may lift the cloth this far from where it rests. */
const MOST_LIFT = 0.008
/** An arm that swings behind a cape should pass it, not scoop it up. */
const ARM_WRAP = 0.03

export function contactsOf(bone: AimedBone, row: number, capsules: FittedCapsule[], free: FreeCloth): SwingContact[] {
  return capsules.flatMap((capsule, number) =>
    couldMeet(bone, capsule, free) ? { capsule: number, ...sizeFor(bone, row, capsule, free) } : [],
  )
}

function couldMeet({ head, outward }: AimedBone, capsule: FittedCapsule, { kind, size }: FreeCloth): boolean {
  if (capsule.role === 'arm') return kind === 'cape'
  if (capsule.role !== 'trunk') return true
  const aboveHead = (capsule.head[2] - head[2]) / size
  // Below the hips, only the buttocks can be in the way, and a skirt's aims keep it off them.
  return kind === 'cape' ? aboveHead <= 0.35 : kind === 'strands' && aboveHead <= 0.1 && outward[1] >= 0.3
}

function sizeFor(
  { head, tail, outward, margin }: AimedBone,
  row: number,
  capsule: FittedCapsule,
  { kind, size }: FreeCloth,
): Omit<SwingContact, 'capsule'> {
  const { role } = capsule
  const belowTail = (tail[2] - Math.max(capsule.head[2], capsule.tail[2])) / size
  const isUnderCloth = belowTail < 0.1 && (role !== 'trunk' || (capsule.head[2] - head[2]) / size < 0.05)
  const wrap = isUnderCloth ? (role === 'arm' ? ARM_WRAP : BUILDS[kind].wrap) * size : 0
  const [facing, round] = [radiiOf(capsule, outward), radiiOf(capsule)]
  // Lower down, cloth may slide round a leg, and meet any side of it. A calf that wide would be a ledge for strands.
  const slides = kind !== 'cape' && row > 0 && role !== 'trunk' && !(kind === 'strands' && role === 'shin')
  const radii = slides && round[0] + round[1] > facing[0] + facing[1] ? round : facing
  const radiusAt = (along: number): number => radii[0] + (radii[1] - radii[0]) * along
  const { along, offset } = offsetFrom(capsule, tail)
  const length = vec3.distance(head, tail)
  const direction = vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], tail, head))
  const beyond = Math.min(length, Math.max(0, vec3.dot(offset, direction)))
  vec3.scaleAndAdd(offset, vec3.scaleAndAdd(offset, offset, direction, -beyond), outward, wrap)
  const depthAtRest = radiusAt(along) + margin + wrap - vec3.length(offset)
  const unlifted = margin - Math.max(0, depthAtRest - MOST_LIFT * size * (1 - beyond / length))
  // A capsule that held a strand's root would stand the strand on end.
  const atHead = offsetFrom(capsule, head)
  const underRoot = kind === 'strands' && row === 0 ? vec3.length(atHead.offset) - radiusAt(atHead.along) : Infinity
  const added = Math.min(unlifted, underRoot)
  return { radii: [radii[0] + added, radii[1] + added], wrap }
}
