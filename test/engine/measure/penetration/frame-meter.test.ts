import { vec3 } from 'gl-matrix'
import { describe, expect, it } from 'vitest'
import { BURIED, CLEAR, POKE } from '../../../../src/engine/measure/penetration/contact-kinds'
import { vertexContacts } from '../../../../src/engine/measure/penetration/depth-paint'
import { PosedScene } from '../../../../src/engine/measure/penetration/posed-scene'
import { buildRig, buildSkin } from '../../../../src/engine/services/sample/rigging'
import { penetrationSchema } from '../../../../src/shared/config/penetration'
import {
  areaOf,
  faceSamples,
  nearestPoint,
  pointsOf,
  rayDistance,
  trianglesOf,
  windingNumber,
} from '../../../helpers/brute-force'
import { fixtureBody, fixtureGarment, fixturePose, fixtureSkirt, joinCloths, tube } from '../../../helpers/fixture'
import { figuresIn, skinned } from '../../../helpers/skinned'

const body = fixtureBody()

function slowKind(skin, cloth, p) {
  if (windingNumber(skin, p) < 0.5) return CLEAR
  const nearest = nearestPoint(skin, p)
  if (vec3.dist(nearest, p) <= 0.001) return CLEAR
  const outward = vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], nearest, p))
  const above = vec3.scaleAndAdd([0, 0, 0], nearest, outward, 0.0002)
  const covered = Math.min(rayDistance(skin, above, outward), rayDistance(cloth, nearest, outward)) < 0.05
  return covered || windingNumber(skin, above) > 0.5 ? BURIED : POKE
}

describe('measuring a frame', () => {
  it('counts what a brute-force sweep counts', async () => {
    const mesh = fixtureSkirt({ segments: 13, rings: 5 })
    const garment = await skinned(fixtureGarment({ mesh }), body, { weights: 'rigid:Hips' })
    const pose = fixturePose({ ThighL: [-44, 3, 0], ThighR: [31, 0, 5] })
    const scene = new PosedScene(body, garment.parts)
    scene.setPose(pose)
    const [skin, cloth] = [trianglesOf(scene.solid.mesh), trianglesOf(scene.cloth)]
    const kinds = pointsOf(scene.cloth).map((p) => slowKind(skin, cloth, p))
    const poking = (triangle) => faceSamples(triangle).filter((p) => slowKind(skin, cloth, p) === POKE).length
    const area = cloth.reduce((sum, triangle) => sum + (areaOf(triangle) * poking(triangle)) / 4, 0)

    expect(area).toBeGreaterThan(0.01)
    expect(figuresIn(pose, garment, body)).toMatchObject({
      verts: kinds.filter((kind) => kind !== CLEAR).length,
      visible_verts: kinds.filter((kind) => kind === POKE).length,
      poke_cm2: expect.closeTo(area * 1e4, 1),
    })
    const [painted] = vertexContacts(body, garment, pose, penetrationSchema.parse({}))
    for (const [vertex, kind] of kinds.entries()) if (kind === POKE) expect(painted.depthsMm[vertex]).toBeGreaterThan(1)
  })

  it('sees a leg pass through a face whose corners are all outside', () => {
    const mesh = tube({ top: 0.7, bottom: 0.6, radius: 0.09, centre: [0.1, 0], segments: 3, rings: 1 })
    const figures = figuresIn(undefined, fixtureGarment({ mesh }), body)
    expect(figures.verts).toBe(0)
    expect(figures.poke_cm2).toBeGreaterThan(100)
    expect(figures.bones).toEqual(['ThighL'])
  })

  it('calls cloth buried when other cloth covers the skin over it', () => {
    const sleeve = (radius, extra = 0) => tube({ top: 0.7 + extra, bottom: 0.6 - extra, radius, centre: [0.1, 0] })
    const bare = figuresIn(undefined, fixtureGarment({ mesh: sleeve(0.075) }), body)
    const covered = figuresIn(
      undefined,
      fixtureGarment({ mesh: joinCloths([sleeve(0.075), sleeve(0.09, 0.02)]) }),
      body,
    )
    expect(bare.visible_verts).toBeGreaterThan(100)
    expect(covered).toMatchObject({ verts: bare.verts, buried_verts: bare.verts, visible_verts: 0, poke_cm2: 0 })
  })

  it('calls arm bare right up to a cuff that has not moved, however the skin curves there', () => {
    const rig = buildRig([{ name: 'upperarm_l', at: [0, 0, 1] }])
    const arm = tube({ top: 1, bottom: 0.8, radius: 0.05, rings: 1, capped: true })
    const armed = { mesh: { ...arm, skin: buildSkin(rig, arm.positions, () => ({ upperarm_l: 1 })) }, rig }
    const sleeve = tube({ top: 1.1, bottom: 0.96, radius: 0.09 })
    const sunk = tube({ top: 0.958, bottom: 0.95, radius: 0.045, rings: 1 })
    const figures = figuresIn(undefined, fixtureGarment({ mesh: joinCloths([sleeve, sunk]) }), armed)
    expect(figures).toMatchObject({ brushed_verts: 48, poke_cm2: 0 })
  })

  it('calls cloth brushed when a bare arm swings into it', async () => {
    const rig = buildRig([
      { name: 'Hips', at: [0, 0, 1] },
      { name: 'upperarm_l', parent: 'Hips', at: [0.6, 0, 1] },
    ])
    const arm = tube({ top: 1, bottom: 0.6, radius: 0.04, centre: [0.6, 0], capped: true })
    const mesh = joinCloths([tube({ top: 1.2, bottom: 0.5, radius: 0.1, capped: true }), arm])
    const skin = buildSkin(rig, mesh.positions, ([x]) => (x > 0.4 ? { upperarm_l: 1 } : { Hips: 1 }))
    const armed = { mesh: { ...mesh, skin }, rig, materials: [] }
    const cloth = tube({ top: 0.9, bottom: 0.7, radius: 0.3, segments: 96 })
    const garment = await skinned(fixtureGarment({ mesh: cloth }), armed, { weights: 'rigid:Hips' })
    const pose = { ...rig.rest, translations: rig.rest.translations.map((value, i) => (i === 3 ? 0.3 : value)) }
    const figures = figuresIn(pose, garment, armed)
    expect(figures.brushed_verts).toBe(9)
    expect(figures).toMatchObject({ visible_verts: 0, poke_cm2: 0 })
  })
})
