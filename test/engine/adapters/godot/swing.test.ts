import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { Deformer } from '../../../../src/engine/core/geometry/deformer'
import { boundsOf } from '../../../../src/engine/core/geometry/mesh'
import { bodyGlb } from '../../../../src/engine/services/sample/sample-files'
import { hasGodot, largestGapMm, matchVertices, playInGodot } from '../../../helpers/godot/play'
import { playedPoses } from '../../../helpers/godot/played-poses'
import { runInGodot } from '../../../helpers/godot/run'
import { SHAPES, swingGlb, swung } from '../../../helpers/swing'

describe.skipIf(!hasGodot)('swinging cloth in real Godot', () => {
  // Each garment has a run of its own. The web runtime can crash after loading three, even with no driver on them.
  it.for(['skirt', 'cape'])(
    'follows our simulation of a %s, trails as she runs, and ignores a teleport',
    {
      timeout: 300_000,
    },
    async (kind) => {
      const { body, clips, garment, part } = await swung({ Cloth: SHAPES[kind]() })
      const clip = clips.find(({ name }) => name.startsWith('Dance'))
      const { poses, first } = playedPoses(body.rig, clip, 60)
      const still = (frames) => new Array(frames).fill(body.rig.rest)
      const played = await playInGodot({
        body: await bodyGlb(body),
        garments: [await swingGlb(garment)],
        rig: body.rig,
        takes: [
          { poses },
          { poses: still(100) },
          { poses: still(5), places: new Array(5).fill([40, 0, 0]) },
          { poses: still(60), places: still(60).map((_, frame) => [40, (-4 * frame) / 60, 0]) },
        ],
      })
      const matches = matchVertices(played.rest[0].positions, part.mesh.positions)
      for (let step = first; step < poses.length; step++) {
        const ours = new Deformer(body.rig, poses[step]).part(part)
        expect(largestGapMm(played.posed(0, step)[0].positions, ours, matches)).toBeLessThan(5)
      }
      const [settled, teleported, running] = [
        [1, 99],
        [2, 4],
        [3, 59],
      ].map(([take, frame]) => boundsOf(played.posed(take, frame)[0].positions))
      expect(teleported.min[0] - 40).toBeCloseTo(settled.min[0], 2)
      expect(teleported.min[2]).toBeCloseTo(settled.min[2], 2)
      expect(running.max[1] + (4 * 59) / 60).toBeGreaterThan(settled.max[1] + 0.04)
    },
  )

  it('swings without an error however the game attaches it', { timeout: 300_000 }, async () => {
    const { body, garment } = await swung({ Cloth: SHAPES.skirt() })
    const { result } = await runInGodot({
      script: readFileSync(new URL('attaching.gd', import.meta.url), 'utf8'),
      files: { 'body.glb': await bodyGlb(body), 'garment.glb': await swingGlb(garment) },
      settings: '[autoload]\nGarmentStudio="*res://addons/garment_studio/auto_drive.gd"\n',
    })
    expect(result.worn_again).toBeGreaterThan(0.1)
    const alike = expect.closeTo(result.worn_again, 2)
    expect(result).toMatchObject({ attached: alike, slot: alike, late_skin: alike, copy: alike })
  })
})
