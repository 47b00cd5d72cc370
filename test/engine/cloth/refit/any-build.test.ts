import { expect, it } from 'vitest'
import { fitGarment } from '../../../../src/engine/cloth/fit/fit-garment'
import { findWearingFor, hasAdultBuild, refitWorn, reshapingFor } from '../../../../src/engine/cloth/refit/any-build'
import { boundsOf, mergeMeshes, pointAt } from '../../../../src/engine/core/geometry/mesh'
import { worldMatrices } from '../../../../src/engine/core/geometry/rig'
import { solidOf } from '../../../../src/engine/core/geometry/solid'
import { jointPosition } from '../../../../src/engine/core/geometry/turn-bones'
import { plainMannequin } from '../../../../src/engine/core/mannequin/plain-mannequin'
import { buildRig } from '../../../../src/engine/core/mannequin/rigging'
import { fixtureGarment, moved, tube } from '../../../helpers/fixture'

it('dresses a squat body with a large head at its own waist and knees', async () => {
  const adult = await plainMannequin()
  const squat = ([x, y, z]) => [x * 1.5, y * 1.8, z < 1.5 ? z * 0.6 : 0.9 + (z - 1.5) * 3]
  const { names, parents } = adult.rig
  const world = worldMatrices(adult.rig)
  const rig = buildRig(
    names.map((name, node) => ({ name, parent: names[parents[node]], at: squat(jointPosition(world, node)) })),
  )
  const body = { ...adult, rig, mesh: moved(adult.mesh, squat) }
  expect([adult, body].map(hasAdultBuild)).toEqual([true, false])
  expect([adult, body].map((one) => reshapingFor(one, adult))).toEqual([1, expect.closeTo(1.5 / 0.6, 2)])

  const skirt = tube({
    top: 1.05,
    bottom: 0.55,
    radius: [0.165, 0.115],
    bottomRadius: [0.3, 0.24],
    segments: 32,
    rings: 12,
  })
  const positions = await refitWorn(skirt, await findWearingFor(skirt, body), body)
  const { min, max } = boundsOf(positions)
  expect([min[2], max[2]]).toEqual([expect.closeTo(0.33, 1), expect.closeTo(0.63, 1)])
  const gaps = Array.from({ length: positions.length / 3 }, (_, i) =>
    solidOf(body.mesh).signedDistance(...pointAt(positions, i)),
  )
  expect(Math.min(...gaps)).toBeGreaterThan(0)
})

it('lifts cloth over a plate that stands off the skin', async () => {
  const body = await plainMannequin()
  const plate = tube({ top: 0.75, bottom: 0.7, radius: 0.11, centre: [0.1, 0] })
  const mesh = mergeMeshes([body.mesh, moved(plate, ([x, y, z]) => [Math.max(x, 0.02), y, z])])
  const legging = tube({ top: 0.78, bottom: 0.66, radius: 0.095, centre: [0.1, 0], segments: 32, rings: 12 })
  const [fitted] = fitGarment(fixtureGarment({ mesh: legging }), { ...body, mesh }, { Skirt: { offset_mm: 4 } }).parts
  expect(boundsOf(fitted.mesh.positions).max[0]).toBeGreaterThan(0.21)
})
