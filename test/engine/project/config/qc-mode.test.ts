import { describe, expect, it } from 'vitest'
import { resolveSkirt } from './resolving'

const packs = { 'anim/UAL1.glb': '', 'anim/UAL2.glb': '' }
const armed = (penetration = {}, qc = undefined) => ({ expect: { penetration }, qc })

describe('profiles', () => {
  it("lays light over the author's values by default, and records it", async () => {
    const { resolved, at } = await resolveSkirt(armed({ clips: ['Haka'], depth_mm: 3 }), { files: packs })
    const sweep = {
      clips: ['Walk'],
      frames_per_clip: 2,
      anim_pack: [at('anim/UAL2.glb')],
      pose_source: 'auto',
      max_render_frames: 2,
    }
    expect(resolved.expect.penetration).toEqual({ ...sweep, depth_mm: 3 })
    expect(resolved.verify).toEqual({ clips: 'Walk', frames: 1 })
    expect(resolved._resolved.qc_mode).toEqual({
      mode: 'light',
      source: 'default',
      gate_stop: false,
      gate_stop_source: 'profile',
      applied: {
        ...Object.fromEntries(Object.entries(sweep).map(([key, value]) => [`expect.penetration.${key}`, value])),
        'verify.clips': 'Walk',
        'verify.frames': 1,
      },
      pinned: [],
      notes: [],
    })
  })

  it('looks harder in deep, and stops', async () => {
    const { resolved, qcMode, at } = await resolveSkirt(armed(), { files: packs, qc: 'deep' })
    expect(resolved.expect.penetration).toEqual({
      clips: ['Idle', 'Walk', 'Dance'],
      frames_per_clip: 8,
      anim_pack: [at('anim/UAL1.glb'), at('anim/UAL2.glb')],
      pose_source: 'both',
      max_render_frames: 12,
    })
    expect(resolved.verify).toEqual({ clips: 'Idle Walk Dance', frames: 3 })
    expect(qcMode).toMatchObject({ source: '--qc', gate_stop: true })
  })

  it('never arms a gate that the author did not ask for', async () => {
    const qc = { light: { expect: { penetration: { clips: ['Idle'] } } } }
    const { resolved, config } = await resolveSkirt({ qc }, { files: packs })
    expect(resolved.expect).toBeUndefined()
    expect(config.expect.penetration).toBeUndefined()
  })

  it('chooses the mode by flag, then qc.default_mode', async () => {
    const keys = { qc: { default_mode: 'deep' } }
    expect((await resolveSkirt(keys)).qcMode).toMatchObject({ mode: 'deep', source: 'config qc.default_mode' })
    expect((await resolveSkirt(keys, { qc: 'light' })).qcMode.mode).toBe('light')
    await expect(resolveSkirt({ qc: { default_mode: 'hard' } })).rejects.toThrow('"light" or "deep"')
  })

  it("lets the config's own block for that mode beat the built-in profile", async () => {
    const light = { expect: { penetration: { frames_per_clip: 4, anim_pack: 'own.glb' } }, verify: { frames: 9 } }
    const { config, at } = await resolveSkirt(armed({}, { light }), { files: packs })
    expect(config.expect.penetration).toMatchObject({ frames_per_clip: 4, clips: ['Walk'], anim_pack: [at('own.glb')] })
    expect(config.verify).toEqual({ clips: 'Walk', frames: 9 })
    const deep = await resolveSkirt(armed({}, { light }), { qc: 'deep' })
    expect(deep.config.expect.penetration.frames_per_clip).toBe(8)
  })

  it('drops anything outside the whitelist, with a warning', async () => {
    const light = { bake: true, expect: { penetration: { max_verts: 99 }, budget: { Skirt: { tris: 1 } } } }
    const { config, warnings, qcMode } = await resolveSkirt(armed({ max_verts: 1 }, { light }), { files: packs })
    expect(config).toMatchObject({ bake: false, expect: { penetration: { max_verts: 1 } } })
    expect(config.expect.budget).toBeUndefined()
    expect(warnings).toHaveLength(3)
    expect(warnings[1]).toMatch(/expect.penetration.max_verts, so it is dropped/)
    expect(qcMode.notes).toHaveLength(3)
  })
})

describe('qc.pin', () => {
  it("keeps the config's value against both the profile and qc.<mode>", async () => {
    const qc = { pin: ['clips', 'verify.frames'], light: { expect: { penetration: { clips: ['Idle'] } } } }
    const { config, qcMode } = await resolveSkirt({ ...armed({ clips: ['Haka'] }, qc), verify: { frames: 7 } })
    expect(config).toMatchObject({ expect: { penetration: { clips: ['Haka'] } }, verify: { frames: 7, clips: 'Walk' } })
    expect(qcMode.pinned).toEqual(['expect.penetration.clips', 'verify.frames'])
    expect(qcMode.applied).not.toHaveProperty(['expect.penetration.clips'])
  })

  it('warns of a pin that does nothing', async () => {
    expect((await resolveSkirt({ qc: { pin: ['clip'] } })).warnings[0]).toMatch(/Did you mean "clips"/)
  })
})

it.each([
  [{}, { qc: 'light', gateStop: true }, true, '--gate-stop'],
  [{}, { qc: 'deep', gateStop: false }, false, '--no-gate-stop'],
  [{ qc: { light: { gate_stop: true } } }, {}, true, 'config qc.light'],
  [{ qc: { light: { gate_stop: true } } }, { gateStop: false }, false, '--no-gate-stop'],
  [{ gate_stop: true }, {}, false, 'profile'],
  [{ gate_stop: true, qc: { pin: ['gate_stop'] } }, {}, true, 'config gate_stop'],
])('decides stopping for %j with %j', async (keys, request, gate_stop, gate_stop_source) => {
  expect((await resolveSkirt(keys, request)).qcMode).toMatchObject({ gate_stop, gate_stop_source })
})

describe('clip packs', () => {
  it("takes the game's packs before the workspace's", async () => {
    const files = { ...packs, '../../game/project.godot': '', '../../game/assets/quaternius/anim/UAL2.glb': '' }
    const { config, at } = await resolveSkirt(armed(), { files, qc: 'deep' })
    const expected = [at('anim/UAL1.glb'), at('../../game/assets/quaternius/anim/UAL2.glb')]
    expect(config.expect.penetration.anim_pack).toEqual(expected)
  })

  it("keeps the author's pack, with a note, when the profile's is nowhere", async () => {
    const { config, qcMode, at } = await resolveSkirt(armed({ anim_pack: 'anim/own.glb' }))
    expect(config.expect.penetration.anim_pack).toEqual([at('anim/own.glb')])
    expect(qcMode.notes).toEqual([expect.stringMatching(/No UAL2.glb.*keeps the config's anim_pack/)])
  })

  it('falls back on UAL1 in light when that is all there is', async () => {
    const { config, at } = await resolveSkirt(armed(), { files: { 'anim/UAL1.glb': '' } })
    expect(config.expect.penetration.anim_pack).toEqual([at('anim/UAL1.glb')])
  })

  it.each(['light', 'deep'])("gives repair its own packs, else the author's, else the UAL's, in %s", async (qc) => {
    const repairPacks = async (keys, files = packs) => {
      const { config, at } = await resolveSkirt(keys, { files, qc })
      return config.skin.anim_pack.map((path) => path.slice(at('anim').length + 1))
    }
    const author = armed({ anim_pack: ['anim/author.glb'] })
    expect(await repairPacks({ ...author, skin: { anim_pack: 'anim/repair.glb' } })).toEqual(['repair.glb'])
    expect(await repairPacks(author)).toEqual(['author.glb'])
    expect(await repairPacks({})).toEqual(['UAL1.glb', 'UAL2.glb'])
    expect(await repairPacks({}, {})).toEqual([])
  })
})
