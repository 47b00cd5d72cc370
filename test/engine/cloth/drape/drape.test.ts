import { beforeAll, describe, expect, it } from 'vitest'
import { drape } from '../../../../src/engine/cloth/drape/drape'
import { boundsOf, faceNormal, pointAt } from '../../../../src/engine/core/geometry/mesh'
import { adjacencyOf, edgesOf, piecesOf } from '../../../../src/engine/core/geometry/topology'
import { fittingRoom, writtenSkirt } from '../../../helpers/pattern'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'

const COARSE = 0.026
const OPENINGS = { skirt: 2, strip_skirt: 2, bodice: 4, tshirt: 4, dress: 4, trousers: 3, cape: 2 }

/** One piece with the right number of openings has no open seam. */
function expectWorn(mesh, { solid }, openings) {
  const count = mesh.positions.length / 3
  expect(piecesOf(mesh.indices, count).count).toBe(1)
  expect(piecesOf(edgesOf(adjacencyOf(mesh), true), count, 2).count).toBe(openings)
  const gaps = Array.from({ length: count }, (_, vertex) =>
    solid.signedDistance(...pointAt(mesh.positions, vertex), 0.03),
  )
  expect(Math.min(...gaps)).toBeGreaterThan(0)
  expect(gaps.filter((gap) => gap < 0.03).length / count).toBeGreaterThan(0.15)
}

describe('the built-in drape', () => {
  let room
  beforeAll(async () => {
    room = await fittingRoom()
  })
  const draped = async (md, spacing = COARSE, hooks = {}) => drape(await room.load(md), room.wearer, spacing, hooks)

  it.each(Object.entries(OPENINGS))('sews the %s shut, on the body', async (template, openings) => {
    expectWorn(await draped({ template }), room.wearer, openings)
  })

  it('hangs a skirt of the length asked for, facing outward, the same every time', async () => {
    const md = { template: 'skirt', params: { length: 0.3, flare: 1.1 } }
    const [first, second] = [await draped(md, 0.018), await draped(md, 0.018)]
    expect(second.positions).toEqual(first.positions)
    const { min, max } = boundsOf(first.positions)
    expect(Math.abs(max[2] - room.wearer.measures.waistZ)).toBeLessThan(0.02)
    expect(Math.abs(max[2] - min[2] - 0.3)).toBeLessThan(0.03)
    const [x, y] = pointAt(first.positions, first.indices[0])
    const [normalX, normalY] = faceNormal(first, 0)
    expect(x * normalX + y * normalY).toBeGreaterThan(0)
  })

  it('wraps a lone panel that is sewn to itself', async () => {
    const tube = {
      outline: [
        [0, 0],
        [1.05, 0],
        [1.05, 0.3],
        [0, 0.3],
      ],
      on: 'hips',
      elastic: { 2: 0.6 },
    }
    expectWorn(await draped({ panels: { tube }, seams: [{ a: ['tube', 1], b: ['tube', 3] }] }), room.wearer, 2)
  })

  it.each([
    ['too wide', { waist: 0.36, hem: 0.4 }, /slid off the body/],
    ['unsewn', { seams: [] }, /slid off the body/],
    ['too small', { waist: 0.1, hem: 0.12 }, /panel "(front|back)".*(open|stretched|inside)/],
  ])('refuses a skirt that is %s', async (_, options, message) => {
    await expect(draped(writtenSkirt(options))).rejects.toThrow(message)
  })

  it('refuses a simulation that blows up', async () => {
    const pattern = await room.load(writtenSkirt())
    pattern.panels[0].placement.origin[0] = Number.NaN
    await expect(drape(pattern, room.wearer, 0.06)).rejects.toThrow('blew up')
  })

  it('shows each frame, and stops when cancelled', async () => {
    const controller = new AbortController()
    const frames = []
    const watch = (_done, _total, cloth) => frames.push(cloth.positions) === 3 && controller.abort()
    await expect(draped(writtenSkirt(), COARSE, { watch, signal: controller.signal })).rejects.toThrow(/abort/)
    expect(frames).toHaveLength(3)
    expect(frames[2]).not.toEqual(frames[0])
  })
})

describe.skipIf(!hasSharedData)('on real bodies', () => {
  it.each([
    ['Female', { pattern: dataPath('patterns', 'shirt_mean_specification.json') }, 4],
    ['Female', { pattern: dataPath('patterns', 'skirt_8_panels.json') }, 2],
    ['Male', { pattern: dataPath('patterns', 'dress_pencil_specification.json') }, 4],
    ['Male', { template: 'trousers' }, 3],
  ])('%s: %j', async (gender, md, openings) => {
    const { load, wearer } = await fittingRoom(dataPath('bodies', `Superhero_${gender}_FullBody.glb`))
    expectWorn(await drape(await load(md), wearer, COARSE), wearer, openings)
  })
})
