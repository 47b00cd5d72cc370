import { expect, it } from 'vitest'
import { addCorrectives } from '../../../../src/engine/cloth/correctives/add-correctives'
import { partRules } from '../../../../src/engine/cloth/skin/part-rules'
import { samplePose } from '../../../../src/engine/core/geometry/clip'
import { LayerMeter } from '../../../../src/engine/measure/penetration/layer-meter'
import { partSchema } from '../../../../src/shared/config/parts'
import { fixtureBody, fixtureClip, fixtureGarment, fixtureSkirt, joinCloths, tube } from '../../../helpers/fixture'
import { skinned } from '../../../helpers/skinned'

it('shapes a skirt over the leggings on the layer below it', async () => {
  const [body, run] = [fixtureBody(), fixtureClip('Run_Loop', 55)]
  const legs = [0.1, -0.1].map((x) =>
    tube({ top: 0.88, bottom: 0.4, radius: 0.092, centre: [x, 0], segments: 12, rings: 6 }),
  )
  const parts = [
    ...fixtureGarment({ mesh: fixtureSkirt({ bottomRadius: [0.22, 0.13], segments: 16, rings: 6 }), layer: 1 }).parts,
    ...fixtureGarment({ name: 'Leggings', mesh: joinCloths(legs) }).parts,
  ]
  const plain = await skinned({ parts, materials: [] }, body)
  // Rigid rules spare the leggings a fit of their own.
  const rulesOf = (weights) => partRules('', partSchema.parse({ weights }), body.rig)
  const rules = { Skirt: rulesOf('auto'), Leggings: rulesOf('rigid:Hips') }
  const shaped = await addCorrectives(plain, body, rules, { clips: [run] })
  const [before, after] = [plain, shaped].map(({ parts: [outer, inner] }) => {
    const meter = new LayerMeter(body, [{ parts: [inner] }, { parts: [outer] }])
    return meter.measure(samplePose(body.rig, run, 0.25))[0].area * 1e4
  })
  expect(before).toBeGreaterThan(100)
  expect(after).toBeLessThan(before / 50)
})
