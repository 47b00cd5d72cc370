import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { beforeAll, describe, expect, it } from 'vitest'
import { loadBody } from '../../../../src/engine/adapters/sources/body-cache'
import { readSource } from '../../../../src/engine/adapters/sources/read-source'
import { alignPositions, unalignPoint } from '../../../../src/engine/cloth/prepare/align'
import { wornCloth } from '../../../../src/engine/cloth/prepare/worn-cloth'
import { poseRecord } from '../../../../src/engine/cloth/refit/describe'
import { findWearing } from '../../../../src/engine/cloth/refit/find-wearing'
import { refitDraped } from '../../../../src/engine/cloth/refit/refit-cloth'
import { matchToSkin } from '../../../../src/engine/cloth/skin/skin-match'
import { boundsOf, displacement, mergeMeshes, pointAt } from '../../../../src/engine/core/geometry/mesh'
import { poseMesh, skinMatrices } from '../../../../src/engine/core/geometry/rig'
import { solidOf } from '../../../../src/engine/core/geometry/solid'
import { stancePose } from '../../../../src/engine/core/geometry/stance'
import { run as prepare } from '../../../../src/engine/pipeline/stages/prepare'
import { proposeConfig } from '../../../../src/engine/services/propose/propose'
import { runCli } from '../../../helpers/cli'
import { asSource, fixtureBody, fixtureSkirt, moved, tube } from '../../../helpers/fixture'
import { writeBodyFile, writeObjFile } from '../../../helpers/fixture-files'
import { copyOfSample } from '../../../helpers/sample'
import { copyOfData, hasSharedData } from '../../../helpers/shared-data'
import { stepContext } from '../../../helpers/step-context'

const METRES = { scale_z: 1, up: 'y', rotate_z_deg: 0, offset: [0, 0, 0] }
const QUIET = { dependOn: () => {}, note: () => {} }

function deepestMm({ positions }, body) {
  const solid = solidOf(body.mesh)
  let deepest = 0
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    deepest = Math.max(deepest, -solid.signedDistance(...pointAt(positions, vertex), 0.01))
  }
  return deepest * 1000
}

it('takes any aligned point back to the source', () => {
  const number = (min, max) => fc.double({ min, max, noNaN: true })
  const point = fc.tuple(number(-2, 2), number(-2, 2), number(-2, 2))
  const alignment = fc.record({
    scale_z: number(0.1, 10),
    up: fc.constantFrom('y', 'z'),
    rotate_z_deg: number(-360, 360),
    offset: point,
  })
  fc.assert(
    fc.property(point, alignment, (source, how) => {
      const back = unalignPoint(pointAt(alignPositions(Float32Array.from(source), how), 0), how)
      for (const axis of [0, 1, 2]) expect(back[axis]).toBeCloseTo(source[axis], 3)
    }),
    { seed: 1 },
  )
})

describe('on the sample mannequin', () => {
  let sample
  let body
  const garmentPath = (name) => join(sample.workspace, 'garments', `${name}.obj`)
  const sourceOf = (name) => readSource(garmentPath(name), QUIET)
  const propose = (meshPath, more = {}) =>
    proposeConfig({ workspace: sample.workspace, meshPath, bodyPath: sample.bodyPath, ...more })
  const prepared = async (source, config) => {
    const context = stepContext({ config: { parts: { Cloth: {} }, ...config }, body, checkpoints: { census: source } })
    return { context, mesh: (await prepare(context)).parts[0].mesh }
  }

  /** A sample garment in metres: as it fits at rest, and as the mannequin wears it in a stance. */
  async function wornIn(name, stance) {
    const { positions, indices } = wornCloth(await sourceOf(name)).cloth
    const rest = { positions: positions.map((value) => value / 1000), indices }
    const skin = matchToSkin(rest, body).weights.limit()
    const matrices = skinMatrices(body.rig, stancePose(body.rig, stance))
    return { rest, posed: { positions: poseMesh({ positions: rest.positions, skin }, matrices), indices } }
  }

  beforeAll(async () => {
    sample = await copyOfSample()
    body = (await loadBody(sample.bodyPath)).body
  })

  it('finds the units, up axis, facing and uneven arms of a shirt, and brings it back to rest', async () => {
    const { rest, posed } = await wornIn('tshirt', { l: { armLift: -60 }, r: { armLift: -20 } })
    // Centimetres, Z up, facing sideways and away from the origin.
    const file = moved(posed, ([x, y, z]) => [-y * 93 + 40, -z * 93, x * 93])
    const wearing = findWearing(file, body)
    const { pose } = poseRecord(wearing)
    expect(wearing.alignment.up).toBe('z')
    expect(Math.abs(pose.arm_lift_l_deg + 60)).toBeLessThan(15)
    expect(Math.abs(pose.arm_lift_r_deg + 20)).toBeLessThan(15)
    const positions = await refitDraped(file, wearing)
    expect(displacement(rest.positions, positions).mean).toBeLessThan(0.03)
    expect(deepestMm({ positions }, body)).toBeLessThan(3)
  })

  it('closes the legs of trousers that were made astride, and lets out ones that are too tight', async () => {
    const { rest, posed } = await wornIn('trousers', { l: { legSide: 10 }, r: { legSide: 10 } })
    const tight = moved(posed, ([x, y, z]) => [x * 0.9, y * 0.85, z])
    expect(deepestMm(tight, body)).toBeGreaterThan(20)
    const positions = await refitDraped(tight, findWearing(tight, body, { align: METRES }))
    expect(displacement(rest.positions, positions).mean).toBeLessThan(0.03)
    expect(deepestMm({ positions }, body)).toBeLessThan(3)
  })

  it('keeps the size of a skirt that is centred on the origin, with a far panel beside it', async () => {
    const { rest } = await wornIn('skirt', {})
    const top = boundsOf(rest.positions).max[2]
    const panel = moved(tube({ top: 2, bottom: 1.9, radius: 0.05 }), ([x, y, z]) => [x + 2, y, z])
    const { alignment } = findWearing(
      moved(mergeMeshes([rest, panel]), ([x, y, z]) => [x * 100, y * 100, (z - top) * 100]),
      body,
    )
    expect(Math.abs(alignment.scale_z * 100 - 1)).toBeLessThan(0.079)
    expect(Math.abs(alignment.offset[2] - top)).toBeLessThan(0.06)
  })

  it('refuses a body that faces backwards at rest', async () => {
    const names = body.rig.names.map((name) => name.replace(/_[lr]$/, (side) => (side === '_l' ? '_r' : '_l')))
    const { rest } = await wornIn('skirt', {})
    expect(() => findWearing(rest, { ...body, rig: { ...body.rig, names } })).toThrow(/face forward/)
  })

  it('records what it found, and wears a skirt higher when asked', async () => {
    const source = await sourceOf('skirt')
    const align = { scale_z: 0.001 }
    const [plain, lifted] = [
      await prepared(source, { align, refit: { lift_mm: 1 } }),
      await prepared(source, { align, refit: { lift_mm: 40 } }),
    ]
    expect(plain.context.recorded).toMatchObject({ align: { up: 'y' }, refit: { pose: { hips_turn_deg: 0 } } })
    const raised = boundsOf(lifted.mesh.positions).max[2] - boundsOf(plain.mesh.positions).max[2]
    expect(Math.abs(raised - 0.039)).toBeLessThan(0.01)
  })

  it('proposes no refit for a garment that fits', async () => {
    for (const name of ['tshirt', 'trousers', 'skirt', 'stiff_skirt']) {
      expect((await propose(garmentPath(name))).config).not.toHaveProperty('refit')
    }
  })

  it('finds the body beside this one that a garment was made for, and moves it over', async () => {
    const slimmer = ([x, y, z]) => [x, y * 0.7, z]
    await writeBodyFile(join(sample.workspace, 'bodies', 'slim.glb'), { ...body, mesh: moved(body.mesh, slimmer) })
    const source = moved(await sourceOf('tshirt'), slimmer)
    writeObjFile(garmentPath('slim'), source, 1)
    const { config, text } = await propose(garmentPath('slim'))
    expect(config.refit).toEqual({ from_body: 'bodies/slim.glb' })
    expect(parse(text)).toEqual(config)
    expect((await propose(garmentPath('slim'), { mayRefit: false })).config).not.toHaveProperty('refit')

    const { mesh } = await prepared(source, { refit: { from_body: join(sample.workspace, 'bodies', 'slim.glb') } })
    const original = (await prepared(await sourceOf('tshirt'), {})).mesh
    expect(deepestMm(mesh, body)).toBeLessThan(3)
    expect(displacement(original.positions, mesh.positions).mean).toBeLessThan(0.012)
  })

  it('refuses, with the reason, what no body could wear', async () => {
    const sheet = moved(tube({ top: 1.4, bottom: 0.9, radius: [0.2, 0.12] }), ([x, y, z]) => [x + 3 * y, 0, z])
    expect(() => findWearing(sheet, body)).toThrow(/flat/)
    const closed = moved(tube({ top: 1.5, bottom: 0.9, radius: [0.2, 0.12] }), ([x, y, z]) =>
      z > 1.499 || z < 0.901 ? [0, 0, z] : [x, y, z],
    )
    expect(() => findWearing(closed, body, { align: METRES })).toThrow(/trunk.* would pass through it/)
    expect(() => findWearing(fixtureSkirt(), fixtureBody())).toThrow(/arms and legs/)
  })
})

it('leaves out an island that floats far from the body, unless a part lists it', async () => {
  const piece = moved(tube({ top: 1, bottom: 0.9, radius: [0.05, 0.05] }), ([x, y, z]) => [x + 1.5, y, z])
  const census = asSource({ Skirt: fixtureSkirt(), Piece: piece })
  const reach = async (Skirt) => {
    const config = { align: { scale_z: 1 }, parts: { Skirt } }
    const context = stepContext({ config, body: fixtureBody(), checkpoints: { census } })
    const { mesh } = (await prepare(context)).parts[0]
    expect(context.logs).toContainEqual({ level: 'warn', message: expect.stringMatching(/from the body.*island 1\./) })
    return boundsOf(mesh.positions).max[0]
  }
  expect(await reach({})).toBeLessThan(0.5)
  expect(await reach({ islands: [0, 1] })).toBeGreaterThan(1.5)
})

it.skipIf(!hasSharedData)(
  'takes a dress in a fashion pose from `garment new` to a clean fit, and refuses a fox',
  async () => {
    const body = 'bodies/Superhero_Female_FullBody.glb'
    const cwd = copyOfData(body, 'garments/long_sweater_dress.glb', 'other-rigs/Fox')
    const made = await runCli(['new', 'garments/long_sweater_dress.glb', '--body', body, '--name', 'dress'], { cwd })
    expect(made).toMatchObject({ code: 0, stdout: expect.stringContaining('To be refitted') })
    expect(await runCli(['run', 'configs/dress.json', '--to', 'fit'], { cwd })).toMatchObject({ code: 0 })
    const read = (path) => JSON.parse(readFileSync(join(cwd, 'work', 'dress', path), 'utf8'))
    expect(read('qc/g3.json').pass).toBe(true)
    expect(read('resolved.json')._resolved.refit.pose.arm_lift_l_deg).toBeLessThan(-65)

    const fox = await runCli(['new', 'other-rigs/Fox/Fox.gltf', '--body', body], { cwd })
    expect(fox).toMatchObject({ code: 3, stderr: expect.stringContaining('would pass through it') })
  },
)

it.skipIf(!hasSharedData)('turns loose shorts that are exported back to front and off the floor', async () => {
  const folder = copyOfData('bodies/Superhero_Female_FullBody.glb', 'garments/shorts.glb')
  const { body } = await loadBody(join(folder, 'bodies', 'Superhero_Female_FullBody.glb'))
  const { cloth } = wornCloth(await readSource(join(folder, 'garments', 'shorts.glb'), QUIET))
  const mirrored = moved(cloth, ([x, y, z]) => [x * 100, -y * 100, z * 100 - 80])
  expect(findWearing(mirrored, body).alignment.rotate_z_deg).toBe(180)
})
