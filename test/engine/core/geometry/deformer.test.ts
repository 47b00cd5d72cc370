import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Deformer } from '../../../../src/engine/core/geometry/deformer'
import { driveTargets } from '../../../../src/engine/core/geometry/drive'
import { worldMatrices } from '../../../../src/engine/core/geometry/rig'
import { turnBones } from '../../../../src/engine/core/geometry/turn-bones'

// Two bones at the origin. Their own axes are glTF's, so their +Y is the engine's +Z.
const rig = {
  names: ['hips', 'thigh'],
  parents: Int32Array.of(-1, 0),
  joints: [0, 1],
  rest: {
    translations: new Float32Array(6),
    rotations: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1),
    scales: new Float32Array(6).fill(1),
  },
}
const turned = (node, degrees) => turnBones(rig, [{ node, axis: [1, 0, 0], degrees }])
const driverOf = (input, direction) => ({
  version: 1,
  cutoff: 0.02,
  groups: [
    {
      inputs: [{ ...input, weight: 4 }],
      keys: [{ directions: [[0, 1, 0]] }, { target: 'bent', directions: [direction] }],
    },
  ],
})
const driver = driverOf({ bone: 'thigh', axis: [0, 1, 0], frame: 'hips' }, [0, 0, 1])
const part = {
  mesh: {
    positions: Float32Array.of(0, 0, 1),
    targets: [
      { name: 'bent', positions: Float32Array.of(0, 0, 0.5) },
      { name: 'wide', positions: Float32Array.of(1, 0, 0) },
    ],
  },
  skin: { joints: Uint16Array.of(1, 0, 0, 0), weights: Float32Array.of(1, 0, 0, 0) },
  driver,
}
const near = (values) => values.map((value) => expect.closeTo(value, 5))

test('a driven shape is added before skinning', () => {
  expect([...new Deformer(rig, rig.rest).part(part)]).toEqual(near([0, 0, 1]))
  expect([...new Deformer(rig, turned(1, 90)).part(part)]).toEqual(near([0, -1.5, 0]))
  expect([...new Deformer(rig, turned(1, 90)).part({ ...part, driver: undefined })]).toEqual(near([0, -1, 0]))
  expect(new Deformer(rig, turned(1, 45)).weights(part)).toEqual(near([0.5, 0]))
})

test('sliders move a mesh at rest, which needs no skin', () => {
  expect([...new Deformer(rig, undefined, { wide: 0.25 }).part({ mesh: part.mesh })]).toEqual([0.25, 0, 1])
})

test('an input follows its bone against its frame, and one without a bone follows the world', () => {
  const weightOf = (rule, pose) => driveTargets(rule, rig, worldMatrices(rig, pose)).get('bent') ?? 0
  expect(weightOf(driver, turned(0, 90))).toBe(0)
  expect(weightOf(driverOf({ frame: 'hips' }, [0, 0, -1]), turned(0, 90))).toBe(1)
  expect(weightOf(driverOf({ frame: 'tail' }, [0, 1, 0]), rig.rest)).toBe(0)
})

test('a weight stays between 0 and 1 and never jumps', () => {
  const weightAt = (degrees) => new Deformer(rig, turned(1, degrees)).weights(part)[0]
  fc.assert(
    fc.property(fc.integer({ min: -1800, max: 1800 }), (tenths) => {
      const weight = weightAt(tenths / 10)
      return weight >= 0 && weight <= 1 && Math.abs(weightAt(tenths / 10 + 0.1) - weight) < 0.01
    }),
    { seed: 1 },
  )
})
