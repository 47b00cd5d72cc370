import { mat4, vec3 } from 'gl-matrix'
import { beforeAll, expect, it } from 'vitest'
import { loadBody } from '../../../../src/engine/adapters/sources/body-cache'
import { skinBelow } from '../../../../src/engine/cloth/refit/extremity'
import { skeletonOf } from '../../../../src/engine/cloth/refit/figure'
import { findWearing } from '../../../../src/engine/cloth/refit/find-wearing'
import { areGlovesFor, glovesBoneNames, refitGloves } from '../../../../src/engine/cloth/refit/gloves'
import { placeHat } from '../../../../src/engine/cloth/refit/hat'
import { refitDraped } from '../../../../src/engine/cloth/refit/refit-cloth'
import { Bvh } from '../../../../src/engine/core/geometry/bvh'
import { facesWithoutCaps } from '../../../../src/engine/core/geometry/caps'
import { selectFaces } from '../../../../src/engine/core/geometry/cloth'
import { countUpTo } from '../../../../src/engine/core/geometry/join'
import { findLimbs, subtreeMask } from '../../../../src/engine/core/geometry/limbs'
import { boundsOf, displacement, mergeMeshes } from '../../../../src/engine/core/geometry/mesh'
import { fileToEngine } from '../../../../src/engine/core/geometry/rig'
import { solidOf } from '../../../../src/engine/core/geometry/solid'
import { gatherSkin } from '../../../../src/engine/io/gltf/surfaces'
import { measureBend } from '../../../../src/engine/measure/likeness/bend'
import { moved, tube } from '../../../helpers/fixture'
import { copyOfSample } from '../../../helpers/sample'

let body
let skeleton

beforeAll(async () => {
  body = (await loadBody((await copyOfSample()).bodyPath)).body
  skeleton = skeletonOf(body)
})

/** A surface of rings, each of which is a height, a radius across, a radius along and a shift to the back. */
function lathe(rings) {
  const plain = tube({ top: rings.length - 1, bottom: 0, radius: 1, segments: 20, rings: rings.length - 1 })
  return moved(plain, ([x, y, level]) => {
    const [z, across, along, back = 0] = rings[Math.round(level)]
    return [x * across, y * along + back, z]
  })
}

/** As another avatar's file has it: in another size and place, and perhaps facing backward. */
const exported = (mesh, scale, way) => moved(mesh, ([x, y, z]) => [x * scale * way, y * scale * way, (z + 3) * scale])
const refitted = async (mesh) => ({ ...mesh, positions: await refitDraped(mesh, findWearing(mesh, body)) })
const isClear = ({ positions }) =>
  positions.every((x, i) => i % 3 > 0 || !solidOf(body.mesh).contains(x, positions[i + 1], positions[i + 2]))
const FILES = [
  [1.4, 1],
  [37, -1],
]

it.each(FILES)('puts a cap at scale %f, facing %i, above the eyes with its peak forward', async (scale, way) => {
  const dome = [0, 20, 40, 60, 80, 90].map((degrees) => (degrees * Math.PI) / 180)
  const cap = lathe([
    [0, 0.1, 0.15, -0.04],
    ...dome.map((a) => [Math.sin(a) * 0.12, Math.cos(a) * 0.09, Math.cos(a) * 0.1]),
  ])
  const worn = await refitted(exported(cap, scale, way))
  const [head, hat] = [skinBelow(body, findLimbs(body.rig).head), worn.positions].map(boundsOf)
  expect(isClear(worn)).toBe(true)
  expect(hat.min[2]).toBeGreaterThan((head.min[2] + head.max[2]) / 2)
  expect(hat.min[2]).toBeLessThan(head.max[2] - 0.05)
  expect(head.min[1] - hat.min[1]).toBeGreaterThan(hat.max[1] - head.max[1] + 0.03)
  expect(measureBend(cap.positions, worn).worst).toBeLessThan(1.5)
})

it.each(FILES)('stands each of two boots at scale %f, facing %i, on its foot', async (scale, way) => {
  const boot = lathe([
    [0, 0, 0, -0.06],
    ...[0, 0.02, 0.04].map((z) => [z, 0.055, 0.14, -0.06]),
    [0.07, 0.05, 0.11, -0.035],
    ...[0.11, 0.15, 0.19, 0.23].map((z) => [z, 0.05, 0.06]),
  ])
  const pair = mergeMeshes([0.3, -0.3].map((aside) => moved(boot, ([x, y, z]) => [x + aside, y, z])))
  const worn = await refitted(exported(pair, scale, way))
  const boots = new Bvh(worn)
  for (const { foot } of [skeleton.sides.l, skeleton.sides.r]) {
    const { min, max } = boundsOf(skinBelow(body, foot))
    const middle = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, min[2] + 0.02]
    for (const [axis, sign, skin] of [
      [1, -1, min],
      [1, 1, max],
      [2, -1, min],
    ]) {
      const gap = boots.raycast(...middle, ...[0, 1, 2].map((i) => (i === axis ? sign : 0)), 1)
      expect(gap - Math.abs(skin[axis] - middle[axis])).toSatisfy((room) => room > 0 && room < 0.05)
    }
  }
})

it('takes skinned gloves to hands of another size and place, with the names of their bones', () => {
  const hands = [skeleton.sides.l.hand, skeleton.sides.r.hand]
  const isHand = subtreeMask(body.rig, hands)
  const { indices, skin } = body.mesh
  const isOnHand = (face) => indices.subarray(face * 3, face * 3 + 3).every((vertex) => isHand[skin.joints[vertex * 4]])
  const { cloth, vertices } = selectFaces(body.mesh, countUpTo(indices.length / 3).filter(isOnHand))
  const toEngine = mat4.multiply([], mat4.fromScaling([], [1.3, 1.3, 1.3]), fileToEngine(body.rig))
  const rig = { ...body.rig, toEngine, names: body.rig.names.map((name) => `mixamorig:${name}`) }
  const mesh = { ...moved(cloth, (point) => point.map((value) => value * 1.3)), skin: gatherSkin(skin, vertices) }
  const gloves = { ...body, rig, mesh }
  expect([areGlovesFor(gloves, body), areGlovesFor(body, body)]).toEqual([true, false])
  expect(displacement(cloth.positions, refitGloves(mesh, gloves, body)).mean).toBeLessThan(0.004)
  expect(glovesBoneNames(gloves, body).get(rig.names[hands[0]])).toBe(body.rig.names[hands[0]])
})

it('finds the cap across the top of a boot, and none where an arm comes through the side of a shirt', () => {
  const [x, y] = skeleton.pivots[skeleton.sides.l.foot]
  const shaft = (rings) => moved(lathe(rings), (point) => [point[0] + x, point[1] + y, point[2]])
  const open = [0.15, 0.25, 0.3].map((z) => [z, 0.08, 0.08])
  expect(facesWithoutCaps(shaft(open), body)).toBeUndefined()
  expect(facesWithoutCaps(shaft([...open, [0.3, 0.001, 0.001]]), body)).toHaveLength(shaft(open).indices.length / 3)
  const [side, back, shoulder] = skeleton.pivots[skeleton.sides.l.upperArm]
  const sack = tube({ top: shoulder + 0.1, bottom: 1, radius: [side + 0.06, 0.15], centre: [0, back] })
  expect(facesWithoutCaps(sack, body)).toBeUndefined()
})

it.each([35, 45, 55])('finds no cap where a forearm leaves a sleeve that is bent by %i°', (degrees) => {
  const { forearm, hand } = skeleton.sides.l
  const [elbow, wrist] = [skeleton.pivots[forearm], skeleton.pivots[hand]]
  const sleeve = moved(tube({ top: 0.3, bottom: -0.15, radius: 0.06, rings: 18 }), ([x, y, along]) => {
    const [past, bend] = [Math.max(0, along), (degrees * Math.PI) / 180]
    const point = vec3.scaleAndAdd([], elbow, vec3.normalize([], vec3.sub([], wrist, elbow)), along - past)
    const turn = along > 0 ? bend : 0
    return [
      point[0] + past * Math.cos(bend) + y * Math.sin(turn),
      point[1] - past * Math.sin(bend) + y * Math.cos(turn),
      point[2] + x,
    ]
  })
  expect(facesWithoutCaps(sleeve, body)).toBeUndefined()
})

it('does not take a hooded poncho for a hat', () => {
  const radii = { 0.95: 0.4, 1.2: 0.32, 1.42: 0.24, 1.5: 0.09, 1.58: 0.12, 1.7: 0.12, 1.78: 0.08, 1.81: 0 }
  const closed = lathe(Object.entries(radii).map(([z, radius]) => [Number(z), radius, radius * 0.9]))
  const isFace = (face) =>
    closed.indices
      .subarray(face * 3, face * 3 + 3)
      .every((vertex) => closed.positions[vertex * 3 + 1] < -0.05 && closed.positions[vertex * 3 + 2] > 1.49)
  const faces = countUpTo(closed.indices.length / 3).filter((face) => !isFace(face))
  const upright = { scale_z: 1, up: 'z', rotate_z_deg: 0, offset: [0, 0, 0] }
  expect(placeHat(selectFaces(closed, faces).cloth, body, upright, {})).toBeUndefined()
})
