import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { installAddon } from '../../../../src/engine/adapters/godot/addon'
import { Deformer } from '../../../../src/engine/core/geometry/deformer'
import { clonePose } from '../../../../src/engine/core/geometry/rig'
import { fixtureBody, fixtureGarment } from '../../../helpers/fixture'
import { withMadeUpShapes } from '../../../helpers/godot/driven-skirt'
import { largestGapMm, matchVertices, playInGodot } from '../../../helpers/godot/play'
import { GODOT_PROGRAM, GODOT_RUNNER, hasGodot, runInGodot } from '../../../helpers/godot/run'
import { skinned } from '../../../helpers/skinned'
import { skirtInGame } from './in-game'

describe.skipIf(!hasGodot)('in real Godot', () => {
  const plainBody = fixtureBody()
  const { rig } = plainBody
  /** Turns every joint a little, differently for each number. */
  function poseOf(seed: number) {
    const pose = clonePose(rig.rest)
    for (const joint of rig.joints) {
      const turn = [0.35, 0.1, 0.15].map((size, axis) => size * Math.sin(seed * (joint + 1.3) + axis))
      pose.rotations.set([...turn, Math.sqrt(1 - Math.hypot(...turn) ** 2)], joint * 4)
    }
    return pose
  }
  let made: Awaited<ReturnType<typeof withMadeUpShapes>>
  beforeAll(async () => {
    made = await withMadeUpShapes((await skinned(fixtureGarment(), plainBody)).parts[0], plainBody, poseOf)
  })
  afterAll(() => vi.unstubAllEnvs())

  test("posed vertices are within 0.5 mm of the deformer's, with corrective shapes and the body's slider", async () => {
    const { part, bodyGlb, garmentGlb } = made
    const takes = [0, 0.6].map((Heavy) => ({
      sliders: { Heavy, Smile: 1 },
      poses: Array.from({ length: 20 }, (_, frame) => poseOf(Heavy + frame / 2)),
    }))
    const played = await playInGodot({ body: bodyGlb, garments: [garmentGlb], rig, takes })
    const matches = matchVertices(played.rest[0].positions, part.mesh.positions)
    const worstGap = (compared) =>
      Math.max(
        ...takes.flatMap(({ poses, sliders }, take) =>
          poses.map((pose, frame) =>
            largestGapMm(
              played.posed(take, frame)[0].positions,
              new Deformer(rig, pose, sliders).part(compared),
              matches,
            ),
          ),
        ),
      )
    expect(worstGap(part)).toBeLessThan(0.5)
    expect(worstGap({ ...part, driver: undefined })).toBeGreaterThan(20)
  })

  test('the add-on sees final poses, keeps characters apart, and follows meshes that move or are freed', async () => {
    const { result } = await runInGodot({
      script: readFileSync(new URL('wearing.gd', import.meta.url), 'utf8'),
      files: { 'body.glb': made.bodyGlb, 'garment.glb': made.garmentGlb },
      settings: '[autoload]\nGarmentStudio="*res://addons/garment_studio/auto_drive.gd"\n',
    })
    const pose = clonePose(rig.rest)
    pose.rotations.set([0.5, 0, 0, Math.sqrt(0.75)], rig.names.indexOf('ThighL') * 4)
    const [rest, bent] = [rig.rest, pose].map((one) =>
      new Deformer(rig, one).weights(made.part).map((weight) => expect.closeTo(weight, 3)),
    )
    expect(result.bent).not.toEqual(rest)
    expect(result).toMatchObject({ rest, bent, second: bent, modified: bent, animated: bent, worn: 2 })
    expect(result).toMatchObject({ taken_off: [0, 0, false], handed_over: rest, left: [0, false] })
    expect(result).toMatchObject({
      attached: bent,
      slot: bent,
      rebound: bent,
      orphaned: 0,
      lod_bias: 4,
      plain_lod_bias: 1,
    })
    expect(result.margin).toBeGreaterThan(0.1)
  })

  test('the test bed draws frames from four sides, and G6 finds a changed or undriven garment', async () => {
    vi.stubEnv('GODOT', GODOT_PROGRAM)
    vi.stubEnv('GARMENT_TEST_GODOT_RUNNER', GODOT_RUNNER)
    const { run, game, report, configure, workspace } = await skirtInGame({ scripts: false })
    await installAddon(game.root)
    expect(await run({ to: 'verify', blessBaseline: true })).toMatchObject({ exitCode: 0 })
    expect(readdirSync(join(workspace, 'baselines', 'kapahaka'))).toEqual(['female_Walk_at_0_godot.png'])
    expect(await run({ from: 'verify' })).toMatchObject({ exitCode: 0 })
    const metrics = { in_engine: true, renderer: 'gl_compatibility', changed_percent: 0 }
    expect(report('g6')).toMatchObject({ warnings: [], metrics })
    configure({ align: { offset: [0, 0, -0.02] } })
    expect(await run({ to: 'verify' })).toMatchObject({ exitCode: 2 })
    expect(report('g6').failures).toMatchObject([{ rule: 'max_diff', picture: 'qc/g6/female_Walk_at_0_godot.png' }])

    const effect = 'addons/garment_studio/effects/swing.gd'
    game.write(effect, readFileSync(game.path(effect), 'utf8').replace('VERSION := 1', 'VERSION := 0'))
    configure({ parts: { Skirt: { slot: 'Legs', swing: true } } })
    expect(await run({ to: 'verify', blessBaseline: true })).toMatchObject({ exitCode: 2 })
    expect(report('g6').failures[0].detail).toContain('its swing needs a newer add-on')
  })
})
