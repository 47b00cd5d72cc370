import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { faceNormal } from '../../../../src/engine/core/geometry/mesh'
import { buildRig, buildSkin } from '../../../../src/engine/core/mannequin/rigging'
import { ContactFinder } from '../../../../src/engine/measure/penetration/contact-finder'
import { FrameMeter } from '../../../../src/engine/measure/penetration/frame-meter'
import { PosedScene } from '../../../../src/engine/measure/penetration/posed-scene'
import { rayDistance, trianglesOf } from '../../../helpers/brute-force'
import {
  fixtureBody,
  fixtureGarment,
  fixturePose,
  fixtureSkirt,
  joinCloths,
  moved,
  tube,
} from '../../../helpers/fixture'
import { pokePixelsCm2 } from '../../../helpers/poke-pixels'
import { checked, figuresIn, skinned } from '../../../helpers/skinned'

const body = fixtureBody()
const worn = (mesh, weights = () => ({ Hips: 1 }), { rig } = body) =>
  fixtureGarment({ mesh, skin: buildSkin(rig, mesh.positions, weights) })
const onOneBone = (mesh) => {
  const rig = buildRig([{ name: 'Bone', at: [0, 0, 1] }])
  return { rig, materials: [], mesh: { ...mesh, skin: buildSkin(rig, mesh.positions, () => ({ Bone: 1 })) } }
}

function posed(garment, angles) {
  const scene = new PosedScene(body, garment.parts)
  scene.setPose(fixturePose(angles))
  return { scene, total: new FrameMeter(scene, 0).measure().total }
}

describe('beside a count of pixels', () => {
  it('agrees on a thigh that bulges through a skirt', async () => {
    const { scene, total } = posed(worn(fixtureSkirt({ bottom: 0.4 })), { ThighL: [-21, 0, 0], KneeL: [45, 0, 0] })
    expect(total.pokeArea * 1e4).toBeGreaterThan(100)
    expect(Math.abs((total.pokeArea * 1e4) / (await pokePixelsCm2(scene, 240)) - 1)).toBeLessThan(0.125)
  })

  it('counts a thigh that has passed wholly through by what is seen of it, and not the shin that was bare', async () => {
    const { scene, total } = posed(worn(fixtureSkirt()), { ThighL: [-85, 0, 0] })
    const isThigh = ([x, , z]) => x > 0 && z > 0.55 && z < 0.8
    expect(total.pokeArea * 1e4).toBeGreaterThan(1000)
    expect(Math.abs((total.pokeArea * 1e4) / (await pokePixelsCm2(scene, 240, isThigh)) - 1)).toBeLessThan(0.158)
  })
})

describe('the size of faces', () => {
  /** A square sock whose flat sides cut a round leg: 4 strips of arc, each 2 acos(side / radius) wide and 0.2 m tall. */
  it('does not change the figure, for the cloth or for the body', () => {
    const expected = 4 * 2 * Math.acos(0.075 / 0.08) * 0.08 * 0.2 * 1e4
    const rings = fc.integer({ min: 1, max: 30 })
    const holds = (clothRings, bodyRings, segments) => {
      const leg = onOneBone(tube({ top: 1, bottom: 0.4, radius: 0.08, rings: bodyRings, segments, capped: true }))
      const mesh = tube({ top: 0.8, bottom: 0.6, radius: 0.075 * Math.SQRT2, segments: 4, rings: clothRings })
      const { pokeArea } = new FrameMeter(new PosedScene(leg, fixtureGarment({ mesh }).parts), 0).measure().total
      expect(Math.abs((pokeArea * 1e4) / expected - 1)).toBeLessThan(0.08)
    }
    fc.assert(fc.property(rings, rings, fc.integer({ min: 48, max: 80 }), holds), { seed: 14, numRuns: 8 })
  })

  it('lets no toe hide in the middle of one large face', async () => {
    const turned = ([x, y, z]) => [x + 0.03, z - 1, 1.02 - y]
    const toe = tube({ top: 1, bottom: 0.8, radius: 0.02, bottomRadius: 0.008, capped: true })
    const foot = onOneBone(moved(toe, turned))
    const box = tube({ top: 1.1, bottom: 0.807, radius: 0.15, segments: 4, rings: 1, capped: true })
    const mesh = moved(box, ([x, y, z]) => turned([x - 0.03, y + 0.02, z]))
    const { pass, metrics } = await checked(fixtureGarment({ mesh }), foot, {}, { gate: 'g3' })
    // The tip is 2.0 cm², and the 6 mm of its side that stand over 1 mm proud are 3.1.
    expect([pass, metrics.worst_verts]).toEqual([false, 0])
    expect(Math.abs(metrics.worst_poke_cm2 - 5.1)).toBeLessThan(1)
  })
})

describe('what counts', () => {
  it('fails an arm that is through the side of a shirt at rest, though no cloth is inside it', async () => {
    const rig = buildRig([
      { name: 'Hips', at: [0, 0, 1] },
      { name: 'upperarm_l', parent: 'Hips', at: [0.16, 0, 1] },
    ])
    const arm = moved(tube({ top: 0.5, bottom: 0.16, radius: 0.02, capped: true }), ([x, y, z]) => [z, y, 1 - x])
    const mesh = joinCloths([tube({ top: 1.2, bottom: 0.7, radius: 0.1, capped: true }), arm])
    const skin = buildSkin(rig, mesh.positions, ([x]) => (x > 0.15 ? { upperarm_l: 1 } : { Hips: 1 }))
    const shirt = fixtureGarment({ mesh: tube({ top: 1.21, bottom: 0.8, radius: 0.13 }) })
    const { pass, metrics } = await checked(shirt, { rig, mesh: { ...mesh, skin } }, {}, { gate: 'g3' })
    expect([pass, metrics.bones]).toEqual([false, ['upperarm_l']])
    expect(metrics.worst_poke_cm2).toBeGreaterThan(300)
  })

  it('leaves out skin that a hem bares by riding up', () => {
    const pose = fixturePose({})
    const lifted = {
      ...pose,
      translations: pose.translations.map((value, i) => (i === 4 || i === 7 ? value - 0.02 : value)),
    }
    expect(figuresIn(lifted, worn(fixtureSkirt()), body).poke_cm2).toBe(0)
  })

  it('leaves out a bare shin that folds up into the hem of shorts and out through their back', () => {
    const shorts = worn(tube({ top: 0.78, bottom: 0.62, radius: 0.15, centre: [0.1, 0] }), () => ({ ThighL: 1 }))
    const figures = figuresIn(fixturePose({ ThighR: [0, 60, 0], KneeL: [140, 0, 0] }), shorts, body)
    expect(figures.verts).toBeGreaterThan(0)
    expect(figures.poke_cm2).toBe(0)
  })

  it('leaves out a knee that shows in the opening of shorts whose hem is tucked into the fold behind it', async () => {
    const mesh = tube({ top: 0.8, bottom: 0.47, radius: 0.088, centre: [0.1, 0], rings: 22 })
    const shorts = await skinned(fixtureGarment({ mesh }), body)
    const { scene } = posed(shorts, { ThighR: [0, 60, 0], KneeL: [150, 0, 0] })
    const { vertices, pokes } = new ContactFinder(scene, 1).find()
    const isOnKneecap = ({ skinFace }) => faceNormal(body.mesh, skinFace)[1] < -0.5
    expect(vertices.length).toBeGreaterThan(0)
    expect(pokes.filter(isOnKneecap)).toEqual([])
  })

  it('leaves out a shin that is inside its trouser leg, though a flap of that cloth cuts the bone above it', () => {
    const leg = tube({ top: 0.8, bottom: 0.2, radius: 0.12, centre: [0.1, 0], rings: 12 })
    const flap = tube({ top: 0.401, bottom: 0.4, radius: 0.03, bottomRadius: 0.001, centre: [0.102, 0.003], rings: 1 })
    const { scene } = posed(
      worn(joinCloths([leg, flap]), () => ({ ThighL: 1 })),
      { ThighR: [0, 60, 0] },
    )
    expect(new ContactFinder(scene, 1).find().pokes.filter(({ at }) => at[2] > 0.23 && at[2] < 0.39)).toEqual([])
  })

  it('leaves out the front of a thigh when a tongue of cloth reaches its bone from behind', () => {
    const leg = tube({ top: 0.9, bottom: 0.5, radius: 0.1, centre: [0.1, 0], rings: 12 })
    const tongue = tube({
      top: 0.751,
      bottom: 0.75,
      radius: 0.05,
      bottomRadius: 0.001,
      centre: [0.102, 0.04],
      rings: 1,
    })
    const { scene } = posed(
      worn(joinCloths([leg, tongue]), ([, , z]) => (Math.abs(z - 0.7505) < 0.001 ? { ThighL: 1 } : { Hips: 1 })),
      { ThighR: [0, 60, 0] },
    )
    // The leg of the garment rides up, and bares the thigh below the tongue.
    for (let z = 2; z < leg.positions.length; z += 3) scene.cloth.positions[z] = 0.9 - (0.9 - leg.positions[z]) / 4
    const { pokes } = new ContactFinder(scene, 1).find()
    const facing = (sign) => pokes.filter(({ normal, at }) => sign * normal[1] > 0.7 && at[0] > 0.05 && at[2] < 0.73)
    expect(facing(1).length).toBeGreaterThan(0)
    expect(facing(-1)).toEqual([])
  })

  it('leaves out a bare belly that a raised thigh presses its cloth into', () => {
    const band = tube({ top: 1.02, bottom: 0.97, radius: [0.2, 0.12], rings: 1 })
    const leg = tube({ top: 0.85, bottom: 0.6, radius: 0.1, centre: [0.1, 0] })
    const garment = worn(joinCloths([band, leg]), ([, , z]) => (z > 0.9 ? { Hips: 1 } : { ThighL: 1 }))
    const { total } = posed(garment, { ThighL: [-150, 0, 0], ThighR: [0, 60, 0] })
    expect(total.touchedFaces.size).toBeGreaterThan(0)
    expect(total.bones.get(body.rig.names.indexOf('Hips'))[0]).toBe(0)
  })

  it('aims at a fault along a line that nothing blocks', () => {
    const { scene, total } = posed(worn(fixtureSkirt()), { ThighL: [-44, 3, 0], ThighR: [31, 0, 5] })
    const { at, outward } = total.fault
    const eye = at.map((value, axis) => value + outward[axis] * 0.001)
    for (const mesh of [scene.cloth, scene.solid.mesh])
      expect(rayDistance(trianglesOf(mesh), eye, outward)).toBe(Infinity)
  })
})
