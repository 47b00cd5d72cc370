import { expect, it } from 'vitest'
import { stancePose } from '../../../../src/engine/core/geometry/stance'
import { levelsOf } from '../../../../src/engine/pipeline/steps/lods'
import { fixtureBody, fixtureGarment, fixtureSkirt } from '../../../helpers/fixture'
import { figuresIn, skinned } from '../../../helpers/skinned'
import { stepContext } from '../../../helpers/step-context'

it('repairs a level of detail without changing its weights, and fits shapes to it if the garment has any', async () => {
  const body = fixtureBody()
  const mesh = fixtureSkirt({ bottomRadius: [0.21, 0.125], segments: 24, rings: 10 })
  const plain = await skinned(fixtureGarment({ mesh }), body)
  const shaped = { ...plain, parts: [{ ...plain.parts[0], driver: { version: 1, cutoff: 0, groups: [] } }] }
  const config = { parts: { Skirt: {} }, export: { set: 'Test', gender: 'Female', out_dir: 'out', lods: [0.5] } }
  const [level] = await levelsOf(stepContext({ body, config }), shaped, body)
  const [part] = level.parts
  expect(part.mesh.indices.length).toBeLessThan(mesh.indices.length * 0.6)
  expect(part.skin.weights.filter((weight) => !plain.parts[0].skin.weights.includes(weight))).toHaveLength(0)
  expect(part.mesh.targets.length).toBeGreaterThan(0)
  const stride = stancePose(body.rig, { l: { legForward: 60, knee: 45 } })
  expect(figuresIn(stride, level, body).poke_cm2).toBeLessThan(figuresIn(stride, plain, body).poke_cm2 / 3)
})
