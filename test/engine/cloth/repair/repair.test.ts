import { beforeAll, describe, expect, it } from 'vitest'
import { skinGarment } from '../../../../src/engine/cloth/repair/skin-garment'
import { partRules } from '../../../../src/engine/cloth/skin/part-rules'
import { samplePose } from '../../../../src/engine/core/geometry/clip'
import { selectFaces } from '../../../../src/engine/core/geometry/cloth'
import { countUpTo } from '../../../../src/engine/core/geometry/join'
import { displacement } from '../../../../src/engine/core/geometry/mesh'
import { LayerMeter } from '../../../../src/engine/measure/penetration/layer-meter'
import { partSchema } from '../../../../src/shared/config/parts'
import { fixtureBody, fixtureClip, fixtureGarment, fixtureSkirt, joinCloths, tube } from '../../../helpers/fixture'
import { checked, figuresIn, skinned, weightsAt } from '../../../helpers/skinned'

const body = fixtureBody()
const run = fixtureClip('Run_Loop', 44)
const tight = fixtureGarment({ mesh: fixtureSkirt({ bottomRadius: [0.2, 0.115], segments: 48, rings: 20 }) })
const repaired = (config = {}, maxShiftMm = 15) => skinned(tight, body, config, { clips: [run], maxShiftMm })
const pokeOf = (garment) =>
  [0.1, 0.25, 0.6, 0.75].reduce((sum, at) => sum + figuresIn(samplePose(body.rig, run, at), garment, body).poke_cm2, 0)
let plain
let mended

beforeAll(async () => {
  plain = await skinned(tight, body)
  mended = await repaired()
})

describe('repair', () => {
  it('takes most of the poke out of a tight skirt in a run, and leaves none at rest', () => {
    expect(pokeOf(plain)).toBeGreaterThan(20)
    expect(pokeOf(mended)).toBeLessThan(pokeOf(plain) / 10)
    expect(figuresIn(undefined, mended, body).verts).toBe(0)
  })

  it('is reported before and after, on the same frames', async () => {
    const limits = { pose_source: 'synthetic' }
    const [before, after] = [await checked(plain, body, limits), await checked(mended, body, limits)]
    expect(before.metrics).toMatchObject(after.metrics.before_repair)
    expect(before.metrics.before_repair).toBeUndefined()
  })

  it('lessens what leggings show through a skirt, and fails the crossing without repair', async () => {
    const leggings = joinCloths(
      [0.1, -0.1].map((x) => tube({ top: 0.88, bottom: 0.4, radius: 0.092, centre: [x, 0], rings: 16 })),
    )
    const skirt = fixtureSkirt({ bottomRadius: [0.21, 0.12], segments: 48, rings: 20 })
    const parts = [
      ...fixtureGarment({ mesh: skirt, layer: 1 }).parts,
      ...fixtureGarment({ name: 'Leggings', mesh: leggings }).parts,
    ]
    const crossing = ({ parts: [outer, inner] }) => {
      const meter = new LayerMeter(body, [{ parts: [inner] }, { parts: [outer] }])
      return meter.measure(samplePose(body.rig, run, 0.25))[0].area
    }
    const before = await skinned({ parts, materials: [] }, body)
    const after = await skinned({ parts, materials: [] }, body, {}, { clips: [run], maxShiftMm: 15 })
    // This frame is a full stride in a skirt narrower than it, where repair gives way on purpose: holding the skirt
    // outside the leggings would take more than the 15 mm that it may move. It leaves 0.69 of the crossing.
    expect(crossing(after)).toBeLessThan(crossing(before) * 0.75)
    expect((await checked(before, body, { pose_source: 'synthetic' })).failures).toContainEqual(
      expect.objectContaining({ part: 'Leggings', rule: 'layers' }),
    )
  })

  it('keeps every face, and gives the same bytes each time', async () => {
    expect(mended.parts[0].mesh.indices).toEqual(tight.parts[0].mesh.indices)
    expect(await repaired()).toEqual(mended)
  })

  it.each([0, 2, 15])('moves no vertex more than %i mm', async (limit) => {
    const { max } = displacement(tight.parts[0].mesh.positions, (await repaired({}, limit)).parts[0].mesh.positions)
    expect(max * 1000).toBeLessThan(limit + 0.001)
    expect(max * 1000).toBeGreaterThanOrEqual(limit / 10)
  })

  it('changes nothing in a locked region, and still mends the rest', async () => {
    const [part] = (await repaired({ lock: [{ band_x: [0, 1] }] })).parts
    const { positions } = plain.parts[0].mesh
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      if (positions[vertex * 3] < 0) continue
      expect(part.mesh.positions.subarray(vertex * 3, vertex * 3 + 3)).toEqual(
        positions.subarray(vertex * 3, vertex * 3 + 3),
      )
      for (const [bone, weight] of Object.entries(weightsAt(plain.parts[0], body.rig, vertex))) {
        expect(weightsAt(part, body.rig, vertex)[bone]).toBeCloseTo(weight, 5)
      }
    }
    expect(part.mesh.positions).not.toEqual(positions)
  })

  it("holds a seam to the second part's lock and excluded bones too", async () => {
    const { mesh } = tight.parts[0]
    const halves = [0, 1].map((half) => ({
      ...tight.parts[0],
      name: `Half${half}`,
      mesh: selectFaces(
        mesh,
        countUpTo(mesh.indices.length / 3).filter((face) => (face >> 1) % 48 < 24 === !half),
      ).cloth,
    }))
    const rules = [{}, { lock: [{}], exclude_bones: ['ThighL'] }].map((config, half) => [
      `Half${half}`,
      partRules('Half', partSchema.parse(config), body.rig),
    ])
    const { garment } = await skinGarment({ ...tight, parts: halves }, body, Object.fromEntries(rules), {
      clips: [run],
      maxShiftMm: 15,
    })
    const [free, held] = garment.parts
    expect(free.mesh.positions).not.toEqual(halves[0].mesh.positions)
    expect(held.mesh.positions).toEqual(halves[1].mesh.positions)
    for (let vertex = 0; vertex * 3 < held.mesh.positions.length; vertex++)
      expect(weightsAt(held, body.rig, vertex).ThighL).toBeUndefined()
  })

  it('leaves a rigid part alone, and never brings in an excluded bone', async () => {
    const rigid = await repaired({ weights: 'rigid:Hips' })
    expect(rigid.parts).toEqual(rigid.unrepaired)
    const { skin } = (await repaired({ exclude_bones: ['ThighL', 'KneeL'] })).parts[0]
    const used = new Set(
      [...skin.joints].filter((_, slot) => skin.weights[slot] > 0).map((node) => body.rig.names[node]),
    )
    expect([...used].filter((name) => name.endsWith('L'))).toEqual([])
  })
})
