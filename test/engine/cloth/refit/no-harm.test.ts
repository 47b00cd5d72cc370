import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { loadBody } from '../../../../src/engine/adapters/sources/body-cache'
import { readSource } from '../../../../src/engine/adapters/sources/read-source'
import { wornCloth } from '../../../../src/engine/cloth/prepare/worn-cloth'
import { figureOf, poseFigure } from '../../../../src/engine/cloth/refit/figure'
import { findWearing } from '../../../../src/engine/cloth/refit/find-wearing'
import { keepHardPieces } from '../../../../src/engine/cloth/refit/hard-pieces'
import { seatInPlace } from '../../../../src/engine/cloth/refit/in-place'
import { refitDraped } from '../../../../src/engine/cloth/refit/refit-cloth'
import { tackSeams } from '../../../../src/engine/cloth/refit/tack-seams'
import { gather, selectFaces } from '../../../../src/engine/core/geometry/cloth'
import { countUpTo } from '../../../../src/engine/core/geometry/join'
import { boundsOf, displacement, mergeMeshes } from '../../../../src/engine/core/geometry/mesh'
import { withoutReplacedSkin } from '../../../../src/engine/core/geometry/replaced-skin'
import { measureBend } from '../../../../src/engine/measure/likeness/bend'
import { check as g3 } from '../../../../src/engine/pipeline/gates/g3'
import { run as fitStage } from '../../../../src/engine/pipeline/stages/fit'
import { run as prepare } from '../../../../src/engine/pipeline/stages/prepare'
import { proposeConfig } from '../../../../src/engine/services/propose/propose'
import { moved, tube } from '../../../helpers/fixture'
import { copyOfSample } from '../../../helpers/sample'
import { copyOfData, hasSharedData } from '../../../helpers/shared-data'
import { stepContext } from '../../../helpers/step-context'

const METRES = { scale_z: 1, up: 'y', rotate_z_deg: 0, offset: [0, 0, 0] }

describe('on the sample mannequin', () => {
  let sample
  let body
  let figure

  beforeAll(async () => {
    sample = await copyOfSample()
    body = (await loadBody(sample.bodyPath)).body
    figure = figureOf(body)
  })

  async function garment(name) {
    const source = await readSource(join(sample.workspace, 'garments', `${name}.obj`), { dependOn() {}, note() {} })
    return moved(wornCloth(source).cloth, (point) => point.map((value) => value / 1000))
  }

  /** A wearing in which the named freedoms have these values. */
  function wearingWith(named = {}) {
    const values = Float64Array.from(figure.freedoms, ({ name }) => named[name] ?? 0)
    return { figure, alignment: METRES, values, matrices: poseFigure(figure, values).matrices }
  }

  it('leaves a garment that is in place exactly where it is', async () => {
    const shirt = await garment('tshirt')
    for (const wishes of [{}, { align: METRES }]) {
      const positions = await refitDraped(shirt, findWearing(shirt, body, wishes))
      expect(displacement(shirt.positions, positions).max).toBe(0)
    }
  })

  it('does not take a doll-sized garment between the ankles to be in place', () => {
    const ankle = figure.pivots[figure.sides.l.foot]
    const doll = tube({ top: 0.3, bottom: 0.04, radius: [ankle[0] - 0.05, 0.03], centre: [0, ankle[1]] })
    expect(seatInPlace(doll, body)).toBeUndefined()
  })

  it('does not raise a cape with the arms that hung in front of it', async () => {
    const [, y, top] = figure.pivots[figure.sides.l.upperArm]
    const whole = tube({ top, bottom: 0.6, radius: [0.36, 0.2], centre: [0, y], segments: 40, rings: 24 })
    const isBehind = (face) => whole.positions[whole.indices[face * 3] * 3 + 1] > y + 0.03
    const cape = selectFaces(whole, countUpTo(whole.indices.length / 3).filter(isBehind)).cloth
    const { low } = figure.freedoms.find(({ name }) => name === 'arm_lift_l')
    const positions = await refitDraped(cape, wearingWith({ arm_lift_l: low + 0.2, arm_lift_r: low + 0.2 }))
    expect(boundsOf(positions).max[0]).toBeLessThan(0.4)
    expect(measureBend(cape.positions, { ...cape, positions }).mean).toBeLessThan(1.2)
  })

  it('ends long trouser legs above the sole', async () => {
    const trousers = await garment('trousers')
    const hem = boundsOf(trousers.positions).min[2]
    const long = moved(trousers, ([x, y, z]) => [x, y, z < 0.5 ? 0.5 - ((0.5 - z) * 0.58) / (0.5 - hem) : z])
    expect(boundsOf(await refitDraped(long, wearingWith())).min[2]).toBeGreaterThan(figure.floor + 0.01)
  })
})

it('moves and turns a buckle or a marked plate whole, and lets other cloth bend', () => {
  const buckle = tube({ top: 1.02, bottom: 1, radius: 0.02, segments: 8, rings: 1 })
  const plate = tube({ top: 0.8, bottom: 0.6, radius: 0.1, segments: 8, rings: 1 })
  const source = mergeMeshes([buckle, plate])
  const skewed = () => moved(source, ([x, y, z]) => [-y * 1.4 + 0.5, x / 1.4, z]).positions
  const bendOf = (positions, piece, first) =>
    measureBend(piece.positions, { ...piece, positions: positions.subarray(first, first + piece.positions.length) })
      .mean
  const [plain, marked] = [skewed(), skewed()]
  keepHardPieces(source, plain)
  keepHardPieces(source, marked, new Uint8Array(source.positions.length / 3).fill(1))
  expect(bendOf(plain, buckle, 0)).toBeLessThan(1.07)
  expect(bendOf(plain, plate, buckle.positions.length)).toBeGreaterThan(1.15)
  expect(bendOf(marked, plate, buckle.positions.length)).toBeLessThan(1.07)
  expect(displacement(skewed(), marked).max).toBeLessThan(0.05)
})

it('tacks open edges that touch, unless they cannot be one seam', () => {
  const cloth = mergeMeshes([
    tube({ top: 1, bottom: 0.9, radius: 0.1 }),
    tube({ top: 0.897, bottom: 0.8, radius: 0.1 }),
  ])
  expect(tackSeams(cloth, 1, () => true).indices.length).toBeGreaterThan(cloth.indices.length)
  expect(tackSeams(cloth, 1, () => false).indices.length).toBe(cloth.indices.length)
})

it.skipIf(!hasSharedData)('keeps an outfit with its own hands as it is, and hides the body under it', async () => {
  const [bodyPath, outfit] = ['bodies/Superhero_Female_FullBody.glb', 'outfits/Female_Ranger.glb']
  const workspace = copyOfData(bodyPath, outfit)
  const request = { workspace, meshPath: join(workspace, outfit), bodyPath: join(workspace, bodyPath) }
  const { config, source } = await proposeConfig(request)
  expect(config).not.toHaveProperty('refit')
  const { body } = await loadBody(request.bodyPath)
  const checkpoints = { census: source }
  const context = stepContext({ config, body, checkpoints, drawsPictures: false })
  checkpoints.prepare = await prepare(context)
  checkpoints.fit = await fitStage(context)
  const [before, after] = [checkpoints.prepare, checkpoints.fit].map(({ parts }) => parts[0].mesh.positions)
  expect(displacement(before, after).max).toBe(0)
  const { positions, indices } = withoutReplacedSkin(body, checkpoints.fit.parts).mesh
  expect(boundsOf(gather(positions, 3, indices)).min[2]).toBeGreaterThan(1.35)
  expect((await g3(context)).failures).toEqual([])
})
