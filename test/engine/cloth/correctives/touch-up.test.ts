import fc from 'fast-check'
import { expect, it } from 'vitest'
import { wearCloth } from '../../../../src/engine/cloth/contact/worn-cloth'
import { placeControlPoints, spreadOffsets } from '../../../../src/engine/cloth/correctives/control-points'
import { CUTOFF, MOST_SHAPES, touchUpGroup } from '../../../../src/engine/cloth/correctives/design-driver'
import { findRegions } from '../../../../src/engine/cloth/correctives/regions'
import { shapeTask } from '../../../../src/engine/cloth/correctives/shape-task'
import { TRIALS } from '../../../../src/engine/cloth/correctives/strokes'
import { touchUp } from '../../../../src/engine/cloth/correctives/touch-up'
import { driveTargets } from '../../../../src/engine/core/geometry/drive'
import { worldMatrices } from '../../../../src/engine/core/geometry/rig'
import { Random } from '../../../../src/engine/core/random'
import { withWorkerPool } from '../../../../src/engine/core/threads/pool'
import { fixtureBody, fixtureGarment, fixturePose, fixtureSkirt } from '../../../helpers/fixture'
import { figuresIn, skinned } from '../../../helpers/skinned'

const body = fixtureBody()
const { rig } = body
const raised = (degrees) => fixturePose({ ThighL: [-degrees, 0, 0] })

it('turns a touch-up fully on in its pose, and smoothly off within 45°', () => {
  const inputs = [{ bone: 'ThighL', axis: [0, 1, 0], frame: 'Hips', weight: 1 }]
  const group = touchUpGroup({ name: 'trunk', inputs }, [{ world: worldMatrices(rig, raised(70)) }], rig)
  const weightAt = (degrees) =>
    driveTargets({ version: 1, cutoff: CUTOFF, groups: [group] }, rig, worldMatrices(rig, raised(degrees))).get(
      'corrective_trunk_pose_1',
    ) ?? 0
  expect(weightAt(70)).toBeCloseTo(1, 2)
  expect(weightAt(70 - 29)).toBeCloseTo(0.5, 1)
  expect([weightAt(0), weightAt(25), weightAt(115)]).toEqual([0, 0, 0])
  fc.assert(
    fc.property(fc.integer({ min: -40, max: 140 }), (at) => Math.abs(weightAt(at) - weightAt(at + 1)) < 0.08),
    { seed: 14 },
  )
})

it('covers the poke of one pose with no other shape, and leaves a pose far from it as it was', async () => {
  const plain = await skinned(
    fixtureGarment({ mesh: fixtureSkirt({ bottomRadius: [0.21, 0.125], segments: 28, rings: 12 }) }),
    body,
  )
  const [part] = plain.parts
  const cloth = wearCloth({ ...part.mesh, skin: part.skin }, body)
  const points = placeControlPoints(cloth, new Uint8Array(cloth.clearances.length))
  const size = points.vertices.length * 3
  const shapes = new Float32Array((MOST_SHAPES + TRIALS) * size)
  const poses = [rig.rest, raised(55)]
  const played = poses.map((pose, index) => ({
    pose: index,
    world: worldMatrices(rig, pose),
    isFrame: true,
    alike: [],
  }))
  const groups = await withWorkerPool(shapeTask, { cloth, points, obstacle: body, poses, shapes }, (pool) => {
    const studio = { pool, cloth, points, shapes, random: new Random(), progress() {} }
    return touchUp(studio, findRegions(cloth, rig), played, () => new Float32Array())
  })
  const [{ target: name }] = groups[0].keys.slice(1)
  const positions = spreadOffsets(points.shares, shapes, new Float32Array(part.mesh.positions.length))
  const driver = { version: 1, cutoff: CUTOFF, groups }
  const shaped = { ...plain, parts: [{ ...part, driver, mesh: { ...part.mesh, targets: [{ name, positions }] } }] }
  expect(figuresIn(poses[1], plain, body).poke_cm2).toBeGreaterThan(5)
  expect(figuresIn(poses[1], shaped, body).poke_cm2).toBeLessThan(1)
  expect(driveTargets(driver, rig, played[0].world).size).toBe(0)
})
