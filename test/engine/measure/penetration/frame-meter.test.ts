import { vec3 } from 'gl-matrix'
import { describe, expect, it } from 'vitest'
import { buildRig, buildSkin } from '../../../../src/engine/core/mannequin/rigging'
import { vertexContacts } from '../../../../src/engine/measure/penetration/depth-paint'
import { PosedScene } from '../../../../src/engine/measure/penetration/posed-scene'
import { penetrationSchema } from '../../../../src/shared/config/penetration'
import { nearestPoint, pointsOf, trianglesOf, windingNumber } from '../../../helpers/brute-force'
import { fixtureBody, fixtureGarment, fixturePose, fixtureSkirt, joinCloths, tube } from '../../../helpers/fixture'
import { figuresIn, skinned } from '../../../helpers/skinned'

const body = fixtureBody()

describe('measuring a frame', () => {
  it('counts the vertices that a brute-force sweep counts', async () => {
    const mesh = fixtureSkirt({ segments: 13, rings: 5 })
    const garment = await skinned(fixtureGarment({ mesh }), body, { weights: 'rigid:Hips' })
    const pose = fixturePose({ ThighL: [-44, 3, 0], ThighR: [31, 0, 5] })
    const scene = new PosedScene(body, garment.parts)
    scene.setPose(pose)
    const skin = trianglesOf(scene.solid.mesh)
    const inside = pointsOf(scene.cloth).map(
      (p) => windingNumber(skin, p) > 0.5 && vec3.dist(nearestPoint(skin, p), p) > 0.001,
    )
    expect(inside).toContain(true)
    expect(figuresIn(pose, garment, body).verts).toBe(inside.filter(Boolean).length)
    const [painted] = vertexContacts(body, garment, pose, penetrationSchema.parse({}))
    for (const [vertex, isInside] of inside.entries()) if (isInside) expect(painted.depthsMm[vertex]).toBeGreaterThan(1)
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
      fixtureGarment({ mesh: joinCloths([sleeve(0.075), sleeve(0.085, 0.15)]) }),
      body,
    )
    expect(bare.visible_verts).toBeGreaterThan(100)
    expect(covered).toMatchObject({ verts: bare.verts, buried_verts: bare.verts, visible_verts: 0, poke_cm2: 0 })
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
    expect(figures.brushed_verts).toBe(27)
    expect(figures).toMatchObject({ visible_verts: 0, poke_cm2: 0 })
  })
})
