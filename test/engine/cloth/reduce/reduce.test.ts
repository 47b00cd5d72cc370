import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readSource } from '../../../../src/engine/adapters/sources/read-source'
import { cutCloth, disownFaults } from '../../../../src/engine/cloth/prepare/cloth-part'
import { withoutShading } from '../../../../src/engine/cloth/reduce/keep-shading'
import { reduceCloth } from '../../../../src/engine/cloth/reduce/reduce-cloth'
import { reduceParts } from '../../../../src/engine/cloth/reduce/reduce-parts'
import { signedUvAreas } from '../../../../src/engine/cloth/reduce/uv-charts'
import { sampleByArea } from '../../../../src/engine/core/geometry/area-sample'
import { Bvh } from '../../../../src/engine/core/geometry/bvh'
import { selectFaces } from '../../../../src/engine/core/geometry/cloth'
import { joinMeshes } from '../../../../src/engine/core/geometry/join'
import { boundsOf, faceAreas, faceNormal, pointAt } from '../../../../src/engine/core/geometry/mesh'
import { rimsOf } from '../../../../src/engine/core/geometry/rims'
import { solidOf } from '../../../../src/engine/core/geometry/solid'
import { interpolate, SurfacePoint } from '../../../../src/engine/core/geometry/triangle'
import { silhouetteIou } from '../../../../src/engine/core/render/silhouette'
import { check } from '../../../../src/engine/pipeline/gates/budget'
import { run } from '../../../../src/engine/pipeline/stages/reduce'
import {
  fixtureBody,
  fixtureGarment,
  fixtureRig,
  fixtureSkirt,
  joinCloths,
  KNEE_Z,
  moved,
  tube,
} from '../../../helpers/fixture'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'
import { stepContext } from '../../../helpers/step-context'

const DENSE = { segments: 64, rings: 32 }
const reduce = (cloth, triangles, joints = []) => reduceCloth(cloth, { triangles, joints })
const facesOf = (mesh) => mesh.indices.length / 3
const pointsOf = (mesh) => Array.from({ length: mesh.positions.length / 3 }, (_, i) => pointAt(mesh.positions, i))
const areaOf = (mesh) => faceAreas(mesh).reduce((sum, area) => sum + area, 0)
const cylinder = (radius, more = {}) => tube({ top: 1.1, bottom: 0.6, radius, ...DENSE, ...more })
const where = (cloth, isWanted) => selectFaces(cloth, [...Array(facesOf(cloth)).keys()].filter(isWanted)).cloth

function reversed(cloth) {
  return { ...cloth, indices: cloth.indices.toReversed(), wedges: cloth.wedges.toReversed() }
}

/** Two shells 2 mm apart that share their rims. */
function thickSkirt() {
  const inner = moved(reversed(cylinder(0.25)), ([x, y, z]) =>
    z > 0.601 && z < 1.099 ? [x * 0.992, y * 0.992, z] : [x, y, z],
  )
  const shells = [cylinder(0.25), inner]
  return { ...joinCloths(shells), ...joinMeshes(shells).mesh }
}

/** For places all over `source`: how far the nearest point of `result` is, and how far its UV. */
function errorsOf(source, result) {
  const { points } = sampleByArea(source, faceAreas(source), 2000)
  const trees = [source, result].map((mesh) => new Bvh(mesh))
  return pointsOf({ positions: points }).map((point) => {
    const [before, after] = [source, result].map(({ uvs, wedges }, i) => {
      const hit = new SurfacePoint()
      trees[i].closest(...point, Infinity, hit)
      const shares = [1 - hit.u - hit.v, hit.u, hit.v]
      const uv = [0, 1].map((axis) =>
        shares.reduce((sum, share, c) => sum + share * uvs[wedges[hit.face * 3 + c] * 2 + axis], 0),
      )
      return { distance: hit.distance, uv }
    })
    return { distance: after.distance, slip: Math.hypot(after.uv[0] - before.uv[0], after.uv[1] - before.uv[1]) }
  })
}

it('meets any budget and keeps both hems where they were', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 150, max: 3000 }), async (budget) => {
      const { cloth, lostArea } = await reduce(fixtureSkirt(DENSE), budget)
      expect(facesOf(cloth)).toBeLessThanOrEqual(budget)
      expect(facesOf(cloth)).toBeGreaterThan(budget * 0.9)
      const heights = rimsOf(cloth).map((rim) => [
        ...new Set(Array.from(rim, (v) => cloth.positions[v * 3 + 2].toFixed(4))),
      ])
      expect(heights.sort()).toEqual([['0.5500'], ['1.1000']])
      expect(lostArea).toBe(0)
    }),
    { seed: 1, numRuns: 6 },
  )
})

it('keeps UV seams and a mirror line at a tenth of the triangles', async () => {
  const skirt = fixtureSkirt(DENSE)
  const isFront = (face) => face % 128 >= 64
  const mirrored = where(skirt, isFront)
  mirrored.uvs = mirrored.uvs.map((value, i) => (i % 2 ? value : 2 + Math.abs(value - 0.75)))
  const halves = [where(skirt, (face) => !isFront(face)), mirrored]
  const source = { ...joinCloths(halves), ...joinMeshes(halves).mesh }
  const { cloth, facesAcrossSeams } = await reduce(source, 410)
  expect([facesOf(cloth) <= 410, rimsOf(cloth).length, facesAcrossSeams]).toEqual([true, 2, 0])
  const areas = faceAreas(cloth)
  expect(Math.min(...signedUvAreas(cloth).map((area, face) => Math.abs(area) / areas[face]))).toBeGreaterThan(0.8)
  expect(errorsOf(source, cloth).filter(({ slip }) => slip > 0.01).length).toBeLessThan(6)
})

it('crosses seams when every face is a chart, and smears no texture', async () => {
  const skirt = fixtureSkirt(DENSE)
  const uvs = Float32Array.from([...skirt.wedges].flatMap((wedge) => [...skirt.uvs.subarray(wedge * 2, wedge * 2 + 2)]))
  const source = { ...skirt, uvs, wedges: skirt.wedges.map((_, corner) => corner) }
  const { cloth, facesAcrossSeams } = await reduce(source, 600)
  expect([facesOf(cloth) <= 600, rimsOf(cloth).length, facesAcrossSeams > 0]).toEqual([true, 2, true])
  const slips = errorsOf(source, cloth).map(({ slip }) => Math.min(slip, Math.abs(1 - slip)))
  expect(Math.max(...slips)).toBeLessThan(0.04)
})

it('keeps even rings of vertices round a joint', async () => {
  const leg = tube({ top: 0.95, bottom: 0.05, radius: 0.07, segments: 32, rings: 90 })
  const { cloth } = await reduce(leg, 600, [{ at: [0, 0, KNEE_Z], axis: [0, 0, 1] }])
  for (const ring of [-0.04, 0, 0.04]) {
    const onRing = pointsOf(cloth).filter(([, , z]) => Math.abs(z - KNEE_Z - ring) < 0.001)
    const turns = onRing.map(([x, y]) => Math.atan2(y, x)).sort((a, b) => a - b)
    const gaps = turns.map((turn, at) => (turns[at + 1] ?? turns[0] + 2 * Math.PI) - turn)
    expect(gaps.length).toBeGreaterThan(9)
    expect(Math.max(...gaps)).toBeLessThan(Math.PI / 4)
  }
})

it.each([
  [false, ['not_kept']],
  [true, []],
])('with bake %s, beads that do not fit the budget raise %j', async (bake, concerns) => {
  const beads = Array.from({ length: 60 }, (_, at) => {
    const centre = [0.302 * Math.cos(at), 0.302 * Math.sin(at)]
    return tube({
      top: 0.7 + at / 200,
      bottom: 0.69 + at / 200,
      radius: 0.003,
      centre,
      segments: 6,
      rings: 1,
      capped: true,
    })
  })
  const context = stepContext({
    config: { bake, parts: { Skirt: { slot: 'Legs', tris: 300 } } },
    body: fixtureBody(),
    checkpoints: { fit: fixtureGarment({ mesh: joinCloths([cylinder(0.3), ...beads]) }) },
  })
  await run(context)
  expect(context.logs.map(({ message }) => message).join()).toMatch(/\d+ (small )?pieces/)
  expect(context.logs.flatMap(({ concern }) => concern ?? [])).toEqual(concerns)
})

describe('thick cloth', () => {
  it.each([
    ['outward', (cloth) => cloth],
    ['inside out', reversed],
  ])('loses its inner shell, and nothing else, when wound %s', async (_, wind) => {
    const { cloth, shellFaces } = await reduce(wind(thickSkirt()), 800)
    expect([shellFaces, rimsOf(cloth).length]).toEqual([4096, 2])
    expect(Math.min(...pointsOf(cloth).map(([x, y]) => Math.hypot(x, y)))).toBeCloseTo(0.25, 3)
  })

  it('keeps both shells, uncrossed, when the budget has room', async () => {
    const { cloth, shellFaces } = await reduce(thickSkirt(), 8000)
    expect(shellFaces).toBe(0)
    const tree = new Bvh(cloth)
    for (let i = 0; i < 200; i++) {
      const [x, y] = [Math.cos(i), Math.sin(i)]
      tree.raycast(x, y, 0.65 + i * 0.002, -x, -y, 0, 1)
      const [nx, ny] = faceNormal(cloth, tree.rayFace)
      expect(nx * x + ny * y).toBeGreaterThan(0)
    }
  })

  it('is not confused with a lining that faces the same way, which stays underneath', async () => {
    const lining = { ...cylinder(0.2485, { segments: 70 }), faceMaterials: new Uint16Array(70 * 64).fill(1) }
    const { cloth, shellFaces } = await reduce(joinCloths([cylinder(0.25), lining]), 2000)
    const tree = new Bvh(cloth)
    let showing = 0
    for (let i = 0; i < 1000; i++) {
      tree.raycast(Math.cos(i), Math.sin(i), 0.62 + i * 0.00046, -Math.cos(i), -Math.sin(i), 0, 1)
      showing += cloth.faceMaterials[tree.rayFace]
    }
    expect([shellFaces, showing < 10]).toEqual([0, true])
    expect(areaOf(cloth)).toBeGreaterThan(1.5)
  })
})

it('drops topstitching but not a strap that hangs free', async () => {
  const thread = (centre, top, bottom) => tube({ top, bottom, centre, radius: 0.0003, segments: 4, rings: 4 })
  const strap = where(tube({ top: 0.65, bottom: 0.4, radius: 0.2504, segments: 500 }), (face) => face % 1000 < 2)
  const stitches = Array.from({ length: 200 }, (_, i) =>
    thread([0.2504 * Math.cos(i), 0.2504 * Math.sin(i)], 0.7, 0.696),
  )
  const { cloth, threadFaces } = await reduce(joinCloths([cylinder(0.25), ...stitches, strap]), 2000)
  expect(threadFaces).toBe(200 * 32)
  expect(boundsOf(cloth.positions).min[2]).toBeLessThan(0.41)
})

it.each([
  [300, 500],
  [300, Infinity],
])('keeps the seam between parts of %d and %d triangles closed', async (...budgets) => {
  const skirt = cylinder(0.25, { segments: 200, rings: 20 })
  const halves = [where(skirt, (face) => face < 4000), where(skirt, (face) => face >= 4000)]
  const results = await reduceParts(
    halves.map((mesh) => fixtureGarment({ mesh }).parts[0]),
    budgets,
    fixtureRig(),
  )
  const meshes = results.map(({ part }) => part.mesh)
  expect(rimsOf(joinMeshes(meshes).mesh)).toHaveLength(2)
  expect(meshes.map((mesh, part) => facesOf(mesh) <= budgets[part])).toEqual([true, true])
  if (budgets[1] < Infinity)
    expect(pointsOf(meshes[0]).filter(([, , z]) => Math.abs(z - 0.85) < 1e-3).length).toBeLessThan(80)
})

it('leaves no cloth in the body, and the gate reports the outcome', async () => {
  const body = fixtureBody()
  const fit = fixtureGarment({ mesh: tube({ top: 0.8, bottom: 0.2, radius: 0.0845, centre: [0.1, 0], ...DENSE }) })
  const config = { parts: { Skirt: { tris: 80 } }, expect: { budget: { Skirt: { tris: 60, min_iou: 0.999 } } } }
  const reduced = await run(stepContext({ config, body, checkpoints: { fit } }))
  const { positions, indices } = reduced.parts[0].mesh
  for (let face = 0; face < indices.length / 3; face++) {
    const centre = [0, 1, 2].map((axis) => interpolate(positions, indices, face, 1 / 3, 1 / 3, axis))
    expect(solidOf(body.mesh).signedDistance(...centre)).toBeGreaterThan(0)
  }
  const report = await check(stepContext({ config, checkpoints: { fit, reduce: reduced } }))
  expect(report.failures.map(({ rule }) => rule)).toEqual(['tris', 'min_iou'])
})

it.skipIf(!hasSharedData).each([
  ['pleated_skirt', 0.001, 8000],
  ['polo_shirt', 0.001, 10_000],
  ['hoodie', 1, 10_000],
])('brings the thick %s to its budget with its seams and no hole', async (name, scale, budget) => {
  const file = await readSource(dataPath('garments', `${name}.glb`), { dependOn() {}, note() {} })
  const owners = new Int32Array(facesOf(file))
  disownFaults(file, owners)
  const source = withoutShading(cutCloth(file, owners, 0))
  source.positions = source.positions.map((value) => value * scale)
  const { cloth, shellFaces, facesAcrossSeams } = await reduce(source, budget)
  expect([facesOf(cloth) <= budget, shellFaces > facesOf(source) / 3, facesAcrossSeams]).toEqual([true, true, 0])
  expect(silhouetteIou(source, cloth)).toBeGreaterThan(0.99)
  expect(Math.max(...errorsOf(source, cloth).map(({ distance }) => distance))).toBeLessThan(
    // The hoodie's shells lie up to 26 mm apart inside its sleeves, and the hidden scraps of the inner one go.
    name === 'hoodie' ? 0.027 : 0.005,
  )
})
