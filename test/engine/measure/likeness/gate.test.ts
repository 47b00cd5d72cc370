import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { decodeImage } from '../../../../src/engine/core/image/image'
import { measureBend } from '../../../../src/engine/measure/likeness/bend'
import { check } from '../../../../src/engine/pipeline/gates/likeness'
import { faultsOf } from '../../../../src/shared/advice'
import { fixtureBody, fixtureGarment, joinCloths, moved, tube } from '../../../helpers/fixture'
import { stepContext } from '../../../helpers/step-context'

const RADIUS = 0.3
const skirt = (more = {}) => tube({ top: 0.95, bottom: 0.5, radius: RADIUS, rings: 12, segments: 64, ...more })
const garmentOf = (...cloths) => fixtureGarment({ mesh: joinCloths(cloths) })

/** Small tubes round the skirt, with their axes `out` metres off it. */
const ringOf = (count, out, shape) =>
  Array.from({ length: count }, (_, index) => {
    const angle = (2 * Math.PI * index) / count
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)].map((share) => share * (RADIUS + out))
    return moved(tube({ rings: 1, segments: 4, ...shape }), ([x, y, z]) => [x + dx, y + dy, z])
  })
const BEAD = { top: 0.706, bottom: 0.7, radius: 0.003 }

async function judged({ prepare, fit = prepare, bake = fit }, config = {}, more = {}) {
  const checkpoints = { prepare, fit, bake }
  const given = { config: { expect: { likeness: {} }, ...config }, body: fixtureBody(), checkpoints }
  const context = stepContext({ ...given, drawsPictures: false, ...more })
  const report = await check(context)
  return { ...report, rules: report.failures.map(({ rule }) => rule), written: context.written }
}

describe('the likeness gate', () => {
  it('passes a garment that was let out a little and reduced', async () => {
    const prepare = garmentOf(skirt())
    const looser = ([x, y, z]) => [x * 1.1, y * 1.1, z]
    const [fit, bake] = [skirt(), skirt({ rings: 2, segments: 32 })].map((cloth) => garmentOf(moved(cloth, looser)))
    expect(await judged({ prepare, fit, bake })).toMatchObject({ pass: true, metrics: { worst_bend: 1.1 } })
  })

  it('fails lost beads with a side-by-side picture, unless a bake has them or they lay flat', async () => {
    const beads = ringOf(200, 0.003, BEAD)
    const stages = { prepare: garmentOf(skirt(), ...beads), bake: garmentOf(skirt(), ...beads.slice(0, 14)) }
    const report = await judged(stages, {}, { drawsPictures: true })
    expect(report).toMatchObject({ rules: ['max_lost_pieces'], metrics: { pieces: 201, lost_pieces: 186 } })
    expect(await decodeImage(report.written.get(report.artifacts[0]))).toMatchObject({ width: 1040, height: 520 })
    expect(faultsOf(report)[0].remedies[0].fix.edits).toEqual([{ path: ['bake'], value: true }])
    expect((await judged(stages, { bake: true })).pass).toBe(true)
    const stitches = ringOf(200, 0.0005, { ...BEAD, radius: 0.0005 })
    expect((await judged({ prepare: garmentOf(skirt(), ...stitches), bake: garmentOf(skirt()) })).pass).toBe(true)
  })

  it('fails a skirt of 2,000 strands that loses some, baked or not', async () => {
    const strands = ringOf(2000, 0, { top: 0.9, bottom: 0.5, radius: 0.0003, segments: 3 })
    const band = skirt({ bottom: 0.9, rings: 1 })
    const bake = garmentOf(band, ...strands.filter((_, index) => index % 8 > 0))
    const report = await judged({ prepare: garmentOf(band, ...strands), bake }, { bake: true })
    expect(report).toMatchObject({ pass: false, metrics: { lost_pieces: 250 } })
  })

  it('fails a bead that came away, but not one that floats in the source', async () => {
    const [on, off] = [0.003, 0.05].map((out) => garmentOf(skirt(), ...ringOf(1, out, BEAD)))
    expect((await judged({ prepare: on, fit: off })).rules).toEqual(['max_floating_pieces'])
    expect((await judged({ prepare: off })).pass).toBe(true)
  })

  it('fails cloth that a refit drew out to an arm', async () => {
    const drawn = moved(skirt(), ([x, y, z]) => [x + Math.max(0, x - 0.2) * 5 * (z - 0.5), y, z])
    const prepare = { ...garmentOf(drawn), unbent: { Skirt: skirt().positions } }
    expect((await judged({ prepare })).rules).toEqual(['max_bend'])
  })

  it('fails fingers that swelled, though they are a small share of the cloth', async () => {
    const fingers = (radius) =>
      [0, 1, 2, 3].map((index) =>
        moved(tube({ top: 1.3, bottom: 1.22, radius, rings: 4, segments: 8 }), ([x, y, z]) => [x + 0.02 * index, y, z]),
      )
    const report = await judged({
      prepare: garmentOf(skirt(), ...fingers(0.008)),
      fit: garmentOf(skirt(), ...fingers(0.015)),
    })
    expect(report.rules).toEqual(['max_bend'])
    expect(report.metrics.mean_bend).toBeLessThan(1.03)
  })

  it('fails pleats that were flattened', async () => {
    const pleat = (x, y) => 1 + 0.04 * Math.cos(16 * Math.atan2(y, x))
    const prepare = garmentOf(moved(skirt({ segments: 128 }), ([x, y, z]) => [x * pleat(x, y), y * pleat(x, y), z]))
    expect((await judged({ prepare, bake: garmentOf(skirt()) })).rules).toEqual(['max_picture_difference'])
  })
})

it('finds no bend in a turn and a move, and the factor of any stretch along the cloth', () => {
  const number = (min, max) => fc.double({ min, max, noNaN: true })
  const cloth = skirt()
  fc.assert(
    fc.property(number(0, 6), number(0.4, 2.5), (angle, factor) => {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
      const bent = moved(cloth, ([x, y, z]) => [x * cos - z * factor * sin + 1, y, x * sin + z * factor * cos])
      expect(measureBend(cloth.positions, bent).worst).toBeCloseTo(Math.max(factor, 1 / factor), 2)
    }),
    { seed: 1, numRuns: 20 },
  )
})
