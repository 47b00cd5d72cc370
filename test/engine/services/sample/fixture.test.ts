import { expect, test } from 'vitest'
import { samplePose } from '../../../../src/engine/core/geometry/clip'
import { boundsOf, faceAreaVectors } from '../../../../src/engine/core/geometry/mesh'
import { poseMesh, skinMatrices } from '../../../../src/engine/core/geometry/rig'
import { adjacencyOf } from '../../../../src/engine/core/geometry/topology'
import { fixtureBody, fixtureClip, fixtureSkirt } from '../../../helpers/fixture'

test('the fixture body is closed and its skirt faces outward', () => {
  expect(new Set(adjacencyOf(fixtureBody().mesh).faceCounts)).toEqual(new Set([2]))
  expect(faceAreaVectors(fixtureSkirt())[0]).toBeGreaterThan(0)
})

test('a built clip swings the left leg forward', () => {
  const { mesh, rig } = fixtureBody()
  const posed = poseMesh(mesh, skinMatrices(rig, samplePose(rig, fixtureClip('Run', 30), 0.25)))
  const left = posed.filter((_, i) => mesh.positions[i - (i % 3)] > 0)
  expect(boundsOf(left).min[1]).toBeCloseTo(-0.9 * 0.5 - 0.08 * Math.cos(Math.PI / 6), 4)
})
