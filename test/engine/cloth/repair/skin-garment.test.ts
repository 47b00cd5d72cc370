import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { findCarrier } from '../../../../src/engine/cloth/skin/carrier'
import { findLegs } from '../../../../src/engine/cloth/skin/legs'
import { skirtLikeVertices } from '../../../../src/engine/cloth/skin/skirt-region'
import { buildRig, buildSkin } from '../../../../src/engine/core/mannequin/rigging'
import { pointsOf } from '../../../helpers/brute-force'
import {
  fixtureBody,
  fixtureGarment,
  fixturePose,
  fixtureSkirt,
  joinCloths,
  moved,
  tube,
} from '../../../helpers/fixture'
import { figuresIn, skinned, weightsAt } from '../../../helpers/skinned'

const body = fixtureBody()
const skinOf = async (mesh, config = {}, wearer = body) => {
  const [part] = (await skinned(fixtureGarment({ mesh }), wearer, config)).parts
  return pointsOf(mesh).map((at, vertex) => ({ at, ...weightsAt(part, wearer.rig, vertex) }))
}
const onLeg = (vertex, side) => (vertex[`Thigh${side}`] ?? 0) + (vertex[`Knee${side}`] ?? 0)
const sock = (x, radius = 0.0975) => tube({ top: 0.7, bottom: 0.2, radius, centre: [x, 0] })

describe('weights', () => {
  it('are at most four, heaviest first, and sum to one in every mode', async () => {
    const mode = fc.constantFrom('auto', 'surface', 'skirt', 'rigid:Hips')
    const property = fc.asyncProperty(
      mode,
      fc.integer({ min: 10, max: 80 }),
      fc.integer({ min: 5, max: 30 }),
      async (weights, hem, segments) => {
        const garment = fixtureGarment({ mesh: fixtureSkirt({ bottom: hem / 100, segments }) })
        const { skin } = (await skinned(garment, body, { weights })).parts[0]
        for (let first = 0; first < skin.weights.length; first += 4) {
          const own = [...skin.weights.subarray(first, first + 4)]
          expect(own.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 5)
          expect(own).toEqual(own.toSorted((a, b) => b - a))
          expect(own[3]).toBeGreaterThanOrEqual(0)
        }
      },
    )
    await fc.assert(property, { seed: 11, numRuns: 15 })
  })

  it('let a skirt follow both legs: each side its own, the middle both', async () => {
    const hem = (await skinOf(fixtureSkirt())).slice(-24)
    expect(onLeg(hem[0], 'L')).toBeGreaterThan(0.9)
    expect(onLeg(hem[12], 'R')).toBeGreaterThan(0.9)
    expect(onLeg(hem[6], 'L')).toBeCloseTo(0.5, 1)
    const stride = fixturePose({ ThighL: [-25, 0, 0], ThighR: [25, 0, 0] })
    expect(figuresIn(stride, await skinned(fixtureGarment(), body), body).poke_cm2).toBe(0)
  })

  it('show a run failing a skirt that a walk passes, when it follows the legs too little', async () => {
    const garment = await skinned(fixtureGarment({ mesh: fixtureSkirt({ bottomRadius: [0.27, 0.22] }) }), body, {
      weights: 'rigid:Hips',
    })
    const { skin, mesh } = garment.parts[0]
    const halfTied = buildSkin(body.rig, mesh.positions, ([x, , z]) =>
      z > 0.95 ? { Hips: 1 } : { Hips: 0.55, [x > 0 ? 'ThighL' : 'ThighR']: 0.45 },
    )
    Object.assign(skin, halfTied)
    const depthAt = (degrees) =>
      figuresIn(fixturePose({ ThighL: [-degrees, 0, 0], ThighR: [degrees, 0, 0] }), garment, body).max_depth_mm
    expect(depthAt(18)).toBeLessThan(2)
    expect(depthAt(44)).toBeGreaterThan(20)
  })

  it('do not leak between two socks 5 mm apart', async () => {
    for (const vertex of await skinOf(joinCloths([sock(0.1), sock(-0.1)]))) {
      expect(onLeg(vertex, vertex.at[0] > 0 ? 'R' : 'L')).toBe(0)
    }
  })

  it('keep wide trouser legs that overlap each on its own leg', async () => {
    const wide = (x) => tube({ top: 0.7, bottom: 0.2, radius: 0.09, bottomRadius: 0.115, centre: [x, 0] })
    for (const [index, vertex] of (await skinOf(joinCloths([wide(0.1), wide(-0.1)]))).entries()) {
      expect(onLeg(vertex, index < 216 ? 'R' : 'L')).toBe(0)
    }
  })

  it('tell a skirt sewn onto shorts from trousers', () => {
    const sewnTo = (hem) => {
      const mesh = joinCloths([
        fixtureSkirt({ bottom: hem }),
        tube({ top: 0.88, bottom: 0.75, radius: 0.09, centre: [0.1, 0] }),
      ])
      const sewn = { ...mesh, indices: Uint32Array.of(...mesh.indices, 0, 1, 216) }
      return skirtLikeVertices(sewn, findLegs(body))[0]
    }
    expect([sewnTo(0.4), sewnTo(0.74)]).toEqual([1, 0])
  })

  it('give a button far from the body the weights of its cloth, the same all over', async () => {
    const button = tube({
      top: 0.555,
      bottom: 0.545,
      radius: 0.008,
      centre: [0, -0.21],
      segments: 6,
      rings: 1,
      capped: true,
    })
    const vertices = await skinOf(joinCloths([fixtureSkirt(), button]))
    const own = vertices.slice(24 * 9).map(({ at, ...weights }) => weights)
    for (const weights of own) expect(weights).toEqual(own[0])
    expect(onLeg(own[0], 'L')).toBeCloseTo(onLeg(vertices[24 * 8 + 18], 'L'), 1)
  })

  it('treat a cuff as cloth of its own, though it is as small as a buckle', async () => {
    const sleeve = tube({ top: 1, bottom: 0.5, radius: 0.035 })
    const cuff = tube({ top: 0.499, bottom: 0.45, radius: 0.03, rings: 2 })
    expect((await findCarrier(joinCloths([sleeve, cuff]))).followers).toEqual([])
  })

  it('pass from thigh to shin over more of a skirt the farther behind the knee it hangs', async () => {
    const shinShares = async (depth) => {
      const mesh = fixtureSkirt({ bottom: 0.2, radius: [0.2, depth], bottomRadius: [0.2, depth], rings: 18 })
      const vertices = await skinOf(mesh)
      const atBack = (ring) => vertices[ring * 24 + 4]
      // 0.15 m above the knee, and as far below.
      return [9, 15].map((ring) => (atBack(ring).KneeL ?? 0) / onLeg(atBack(ring), 'L'))
    }
    const [[nearAbove, nearBelow], [farAbove, farBelow]] = [await shinShares(0.115), await shinShares(0.25)]
    expect(farAbove).toBeGreaterThan(nearAbove + 0.1)
    expect(farBelow).toBeLessThan(nearBelow - 0.1)
  })

  it('are shared by the two shells of thick cloth', async () => {
    const inner = fixtureSkirt({ radius: [0.198, 0.118], bottomRadius: [0.268, 0.198] })
    const vertices = await skinOf(joinCloths([fixtureSkirt(), { ...inner, indices: inner.indices.toReversed() }]))
    for (let vertex = 0; vertex < 216; vertex++) {
      expect(Math.abs(onLeg(vertices[vertex], 'L') - onLeg(vertices[vertex + 216], 'L'))).toBeLessThan(0.02)
    }
  })

  it('are equal on both sides of a seam between parts', async () => {
    const half = (name, options) => fixtureGarment({ name, mesh: tube({ radius: [0.22, 0.14], ...options }) }).parts[0]
    const garment = {
      parts: [half('Upper', { top: 1.1, bottom: 0.8 }), half('Lower', { top: 0.8, bottom: 0.5 })],
      materials: [],
    }
    const [upper, lower] = (await skinned(garment, body)).parts
    for (let i = 0; i < 24; i++) expect(weightsAt(upper, body.rig, 24 * 8 + i)).toEqual(weightsAt(lower, body.rig, i))
  })

  it('keep a sleeveless top off an arm that hangs 3 cm from the ribs', async () => {
    const rig = buildRig([
      { name: 'Hips', at: [0, 0, 1] },
      { name: 'upperarm_l', parent: 'Hips', at: [0.22, 0, 1.45] },
    ])
    const arm = tube({ top: 1.45, bottom: 1, radius: 0.04, centre: [0.22, 0], capped: true })
    const mesh = joinCloths([tube({ top: 1.5, bottom: 0.9, radius: 0.15, capped: true }), arm])
    const skin = buildSkin(rig, mesh.positions, ([x]) => (x > 0.16 ? { upperarm_l: 1 } : { Hips: 1 }))
    const top = tube({ top: 1.35, bottom: 1.05, radius: 0.172, segments: 48 })
    for (const vertex of await skinOf(top, {}, { mesh: { ...mesh, skin }, rig, materials: [] })) {
      expect(vertex.upperarm_l ?? 0).toBeLessThan(0.01)
    }
  })

  it('are finite on a piece that is far from everything', async () => {
    const vertices = await skinOf(joinCloths([fixtureSkirt(), moved(sock(0), ([x, y, z]) => [x, y + 1, z])]))
    expect(onLeg(vertices.at(-1), 'L') + onLeg(vertices.at(-1), 'R')).toBeCloseTo(1, 4)
  })

  it('go to no skirt bone, which nothing drives, unless the config names it', async () => {
    const bones = body.rig.names.map((name, node) => ({
      name,
      parent: body.rig.names[body.rig.parents[node]],
      at: [
        [0, 0, 0.95],
        [0.1, 0, 0.95],
        [-0.1, 0, 0.95],
        [0.1, 0, 0.5],
        [-0.1, 0, 0.5],
      ][node],
    }))
    const extra = [
      ['skirt_front', -0.15],
      ['skirt_back', 0.15],
    ].map(([name, y]) => ({ name, parent: 'Hips', at: [0, y, 0.85] }))
    const wearer = { ...body, rig: buildRig([...bones, ...extra]) }
    expect(await skinOf(fixtureSkirt(), {}, wearer)).toEqual(await skinOf(fixtureSkirt()))
    expect((await skinOf(fixtureSkirt(), { weights: 'rigid:skirt_back' }, wearer))[0].skirt_back).toBe(1)
  })

  it("hand an excluded bone's weight to its parent", async () => {
    const bottom = (await skinOf(sock(0.1, 0.085), { exclude_bones: ['knee*'] })).at(-1)
    expect(bottom).toEqual({ at: bottom.at, ThighL: 1 })
  })

  it('name the nearest bone when one is misspelt', async () => {
    await expect(skinOf(fixtureSkirt(), { weights: 'rigid:Hip' })).rejects.toThrow(
      /parts\.Skirt\.weights.*no bone Hip.*Hips/,
    )
  })

  it('reach every vertex of a mesh too dense to solve whole', async () => {
    const vertices = await skinOf(fixtureSkirt({ segments: 120, rings: 60 }))
    expect(onLeg(vertices.at(-120), 'L')).toBeGreaterThan(0.9)
    expect(vertices.slice(0, 120).every((vertex) => vertex.Hips === 1)).toBe(true)
  })
})
