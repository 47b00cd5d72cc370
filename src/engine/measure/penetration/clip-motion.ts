/** A clip checks a garment only if it moves the bones under it. One made for other bone names leaves them still. */
import type { Clip, Mesh, Rig, Wearer } from '../../../shared/model'
import { jointsDownTo } from '../../core/geometry/ancestry'
import { sampleByArea } from '../../core/geometry/area-sample'
import { findLimbs } from '../../core/geometry/limbs'
import { faceAreas } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import { boneAt } from './contact-kinds'

const SAMPLES = 200
/** A bone moves when a quaternion's component changes by this much in a clip, which is about 0.1°. */
const LEAST_CHANGE = 0.001
/** A bone that a clip holds this far from its rest rotation is posed too. It is the cosine of half of 15°. */
const POSED_COSINE = 0.9914
/** A limb bone with this share of the garment over it must move. */
const LIMB_SHARE = 0.05
const STILL_SHARE = 0.9
const NOT_A_LIMB = /twist|neck|head|breast|hair|skirt|dress|coat/i

/** For each rig node, the share of the cloth's area that is nearest to its skin at rest. */
export function bonesUnder(body: Wearer, cloth: Mesh): Float64Array {
  const { points, faces } = sampleByArea(cloth, faceAreas(cloth), SAMPLES)
  const { bvh, hit } = solidOf(body.mesh)
  const shares = new Float64Array(body.rig.names.length)
  for (let i = 0; i < points.length; i += 3) {
    if (bvh.closest(points[i], points[i + 1], points[i + 2], Infinity, hit))
      shares[boneAt(body, hit)] += 1 / faces.length
  }
  return shares
}

/** Marks the nodes that a clip turns. A bone that carries no limb, such as a twist bone, also moves with its parent. */
function movedBones(rig: Rig, { tracks }: Clip): Uint8Array {
  const moved = new Uint8Array(rig.names.length)
  for (const { node, path, values, interpolation, isStill } of tracks) {
    if (path !== 'rotation' || isStill) continue
    const [first, stride] = interpolation === 'CUBICSPLINE' ? [4, 12] : [0, 4]
    let cosine = 0
    for (let i = 0; i < 4; i++) cosine += values[first + i] * rig.rest.rotations[node * 4 + i]
    moved[node] = +(Math.abs(cosine) < POSED_COSINE)
    for (let key = first + stride; key < values.length && moved[node] === 0; key += stride) {
      for (let i = 0; i < 4; i++) if (Math.abs(values[key + i] - values[first + i]) > LEAST_CHANGE) moved[node] = 1
    }
  }
  const limbBones = limbBonesOf(rig)
  for (let node = 0; node < moved.length; node++) if (!limbBones.has(node)) moved[node] |= moved[rig.parents[node]] ?? 0
  return moved
}

/** The bones that carry a limb, whatever their names: they have children, and are neither of the trunk nor helpers. */
function limbBonesOf(rig: Rig): Set<number> {
  const { l, r, hips, spine } = findLimbs(rig)
  const collars = [l, r].map(({ upperArm }) => rig.parents[upperArm ?? -1])
  // Where no hips are known, the bones that several others hang from stand for the trunk.
  const forks = hips === undefined ? rig.parents.filter((node, i, all) => all.indexOf(node) < i) : []
  // Rigify and MakeHuman cut a limb's bone in two, and the lower half only twists.
  const halves = [l, r].flatMap(({ upperArm, forearm, hand, thigh, shin, foot }) =>
    [
      [upperArm, forearm],
      [forearm, hand],
      [thigh, shin],
      [shin, foot],
    ].flatMap(([from, to]) => jointsDownTo(rig, from, to).slice(0, -1)),
  )
  const others = [-1, hips, ...spine, ...collars, ...forks, ...halves]
  return new Set(rig.parents.filter((node) => !others.includes(node) && !NOT_A_LIMB.test(rig.names[node])))
}

/**
 * For each clip, the bones under the garment that it leaves still, if that makes it no check: they are under nearly
 * all of the cloth, or they carry a limb that none of the clips moves. `shares` come from `bonesUnder`.
 */
export function stillBones(rig: Rig, clips: Clip[], shares: Float64Array): string[][] {
  const moved = clips.map((clip) => movedBones(rig, clip))
  const under = [...shares.keys()].filter((bone) => shares[bone] > 0).sort((a, b) => shares[b] - shares[a])
  const limbBones = limbBonesOf(rig)
  // A knee or an elbow may stay straight in a whole pack.
  const { l, r } = findLimbs(rig)
  const hinges = [l.shin, r.shin, l.forearm, r.forearm]
  const neverMoved = under
    .filter((bone) => shares[bone] >= LIMB_SHARE && limbBones.has(bone) && moved.every((byClip) => byClip[bone] === 0))
    .filter((bone) => !hinges.includes(bone))
  return moved.map((byClip) => {
    const still = under.filter((bone) => byClip[bone] === 0)
    const isMostlyStill = still.reduce((sum, bone) => sum + shares[bone], 0) > STILL_SHARE
    return (isMostlyStill ? still : neverMoved).slice(0, 4).map((bone) => rig.names[bone])
  })
}
