import fc from 'fast-check'
import { beforeAll, describe, expect, it } from 'vitest'
import { addCorrectives } from '../../../../src/engine/cloth/correctives/add-correctives'
import { poseMirror, randomPose } from '../../../../src/engine/cloth/correctives/pose-variants'
import { partRules } from '../../../../src/engine/cloth/skin/part-rules'
import { frameTimes, samplePose } from '../../../../src/engine/core/geometry/clip'
import { Deformer } from '../../../../src/engine/core/geometry/deformer'
import { displacement } from '../../../../src/engine/core/geometry/mesh'
import { stancePose } from '../../../../src/engine/core/geometry/stance'
import { Random } from '../../../../src/engine/core/random'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { run as exportStage } from '../../../../src/engine/pipeline/stages/export'
import { partSchema } from '../../../../src/shared/config/parts'
import { fixtureBody, fixtureClip, fixtureGarment, fixtureSkirt } from '../../../helpers/fixture'
import { saveBytes } from '../../../helpers/gltf-files'
import { figuresIn, skinned } from '../../../helpers/skinned'
import { stepContext } from '../../../helpers/step-context'
import { validateGlb } from '../../../helpers/validate-glb'

const body = fixtureBody()
const run = fixtureClip('Run_Loop', 55)
const poses = frameTimes(run, 'all').map((seconds) => samplePose(body.rig, run, seconds))
const pokeOf = (garment, among = poses) => among.reduce((sum, pose) => sum + figuresIn(pose, garment, body).poke_cm2, 0)
const shape = (garment, config = {}) =>
  addCorrectives(garment, body, { Skirt: partRules('Skirt', partSchema.parse(config), body.rig) }, { clips: [run] })
let plain
let shaped

beforeAll(async () => {
  const mesh = fixtureSkirt({ bottomRadius: [0.21, 0.125], segments: 28, rings: 12 })
  plain = await skinned(fixtureGarment({ mesh }), body)
  shaped = await shape(plain)
})

describe('corrective shapes', () => {
  it('take nearly all the poke out of a tight skirt in a run, and most of it in a stride that they have not seen', () => {
    expect(pokeOf(plain)).toBeGreaterThan(100)
    expect(pokeOf(shaped)).toBeLessThan(pokeOf(plain) / 50)
    const unseen = [stancePose(body.rig, { l: { legForward: 48, legSide: 8, knee: 30 }, r: { legForward: -25 } })]
    expect(pokeOf(shaped, unseen)).toBeLessThan(pokeOf(plain, unseen) / 3)
  })

  it('leave the positions and weights, and move the rest pose by under 5 mm on average', () => {
    const [before, after] = [plain.parts[0], shaped.parts[0]]
    expect([after.mesh.positions, after.skin]).toEqual([before.mesh.positions, before.skin])
    expect(after.mesh.targets.length).toBeLessThanOrEqual(48)
    expect(displacement(before.mesh.positions, new Deformer(body.rig, body.rig.rest).part(after)).mean).toBeLessThan(
      0.005,
    )
  })

  it('do not pop: a hundredth of a frame moves no vertex more than 1 mm farther than skinning does', () => {
    const lift = (seconds) => {
      const deformer = new Deformer(body.rig, samplePose(body.rig, run, seconds))
      const skinnedOnly = deformer.part(plain.parts[0])
      return deformer.part(shaped.parts[0]).map((value, i) => value - skinnedOnly[i])
    }
    const step = 1 / 3000
    fc.assert(
      fc.property(fc.nat(2900), (at) => displacement(lift(at * step), lift((at + 1) * step)).max < 0.001),
      { seed: 1 },
    )
  })

  it('survive export as a valid GLB that poses alike', async () => {
    const context = stepContext({ body, checkpoints: { correctives: shaped } })
    await exportStage(context)
    const [bytes] = context.written.values()
    expect(await validateGlb(bytes)).toEqual([])
    const read = await readSkinnedGarment(saveBytes(bytes), body)
    expect(read.parts[0].driver).toEqual(shaped.parts[0].driver)
    const deformer = new Deformer(body.rig, poses[7])
    const corners = (part) => {
      const positions = deformer.part(part)
      return Float32Array.from(
        [...part.mesh.indices].flatMap((vertex) => [...positions.subarray(vertex * 3, vertex * 3 + 3)]),
      )
    }
    expect(displacement(corners(read.parts[0]), corners(shaped.parts[0])).max).toBeLessThan(1e-5)
  })

  it("leave a locked region still, keep the artist's own targets, and replace earlier shapes", async () => {
    const [part] = shaped.parts
    const own = { name: 'Wide', positions: part.mesh.positions.map(() => 0.01) }
    const again = { ...shaped, parts: [{ ...part, mesh: { ...part.mesh, targets: [own, ...part.mesh.targets] } }] }
    const { positions, targets } = (await shape(again, { lock: [{ band_x: [0, 1] }] })).parts[0].mesh
    expect(targets[0]).toEqual(own)
    expect(new Set(targets.map(({ name }) => name)).size).toBe(targets.length)
    const isMoved = (vertex) => targets.slice(1).some((target) => target.positions[vertex * 3 + 1] !== 0)
    const movedXs = positions.filter((_, i) => i % 3 === 0 && isMoved(i / 3))
    expect(movedXs.length).toBeGreaterThan(20)
    expect(Math.max(...movedXs)).toBeLessThan(0)
  })

  it('are not made for a rigid part', async () => {
    expect(await shape(plain, { weights: 'rigid:Hips' })).toEqual(plain)
  })
})

it('mirrors a pose so that the body lies where its reflection did', () => {
  const pose = randomPose(body.rig, new Random())
  const meanOf = (posed, axis, sign) =>
    new Deformer(body.rig, posed)
      .mesh(body.mesh)
      .reduce((sum, value, i, all) => sum + (i % 3 === axis ? (sign * value * 3) / all.length : 0), 0)
  const mirrored = poseMirror(body.rig)(pose)
  expect(Math.abs(meanOf(pose, 0, 1))).toBeGreaterThan(0.002)
  for (const [axis, sign] of [-1, 1, 1].entries())
    expect(meanOf(mirrored, axis, sign)).toBeCloseTo(meanOf(pose, axis, 1), 3)
})
