import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { readImage } from '../../../../src/engine/io/image/read-image'
import { loadPose } from '../../../../src/engine/measure/penetration/pose-list'
import { fixtureBody, fixtureClip, fixtureGarment, fixtureSkirt, joinCloths, tube } from '../../../helpers/fixture'
import { writePackFile } from '../../../helpers/fixture-files'
import { checked, figuresIn, skinned } from '../../../helpers/skinned'
import { tempFolder } from '../../../helpers/temp-folder'

const body = fixtureBody()
const stiffly = (garment) => skinned(garment, body, { weights: 'rigid:Hips' })
const labels = ({ failures }) => [...new Set(failures.map(({ frame }) => frame))]
let stiff
let walk

beforeAll(async () => {
  stiff = await stiffly(fixtureGarment())
  const clips = [fixtureClip('Idle_Loop', 1), fixtureClip('Walk_Loop', 25), fixtureClip('Run_Loop', 44)]
  walk = { anim_pack: await writePackFile(join(tempFolder(), 'pack.glb'), clips), clips: ['Walk'], frames_per_clip: 4 }
})

describe('poses', () => {
  it('labels frames, and names what each clip resolved to and which did not', async () => {
    const { metrics, warnings } = await checked(stiff, body, { ...walk, clips: ['Walk', 'Haka'] })
    expect(metrics.per_frame.map(({ frame, source }) => `${source} ${frame}`)).toEqual([
      'rest rest',
      ...[0, 8, 15, 23].map((frame) => `clip Walk[Walk_Loop]@${frame}`),
    ])
    expect(metrics).toMatchObject({
      resolved_clips: { Walk: { clip: 'Walk_Loop', pack: 'pack.glb' } },
      missing_clips: ['Haka'],
    })
    expect(warnings.join()).toContain('Haka')
  })

  it('follows aliases, and gives every frame a label of its own', async () => {
    const { metrics } = await checked(stiff, body, { ...walk, clip_aliases: { Walk: 'Run_Loop' }, frames_per_clip: 45 })
    expect(metrics.clips[0]).toBe('Walk[Run_Loop]@0')
    expect(new Set(metrics.clips).size).toBe(45)
    expect((await checked(stiff, body, { ...walk, frames_per_clip: 'all' })).metrics.clips).toHaveLength(30)
  })

  it.each([
    ['auto', 'Walk', 4, 0],
    ['auto', 'Haka', 0, 5],
    ['clips', 'Walk', 4, 0],
    ['synthetic', 'Walk', 0, 5],
    ['both', 'Walk', 4, 5],
    ['both', 'Haka', 0, 5],
  ])('pose_source %s with %s sweeps %i clip frames and %i extremes', async (pose_source, clip, frames, extremes) => {
    const { metrics } = await checked(stiff, body, { ...walk, pose_source, clips: [clip] })
    expect([metrics.clips.length, metrics.synthetic_frames]).toEqual([frames, extremes])
  })

  it('never passes for lack of animation', async () => {
    await expect(checked(stiff, body, { ...walk, pose_source: 'clips', clips: ['Haka'] })).rejects.toThrow(
      /no pose to check.*Haka/,
    )
  })

  it("poses a report's frame again to the same figures", async () => {
    const { metrics } = await checked(stiff, body, { ...walk, pose_source: 'both' })
    for (const frame of metrics.per_frame) {
      expect(figuresIn(await loadPose(body, frame, [walk.anim_pack]), stiff, body).poke_cm2).toBeCloseTo(
        frame.poke_cm2,
        2,
      )
    }
  })
})

describe('limits', () => {
  it('fails a stiff skirt on the thigh, in the striding frames alone', async () => {
    const report = await checked(stiff, body, walk)
    expect(report).toMatchObject({ gate: 'g5', pass: false, checked_at_stage: 'skin' })
    expect(labels(report)).toEqual(['Walk[Walk_Loop]@8', 'Walk[Walk_Loop]@23'])
    expect(report.failures[0]).toMatchObject({
      part: 'Skirt',
      rule: 'max_verts',
      detail: expect.stringContaining('Thigh'),
    })
    expect((await checked(stiff, body, { ...walk, clips: ['Idle'] })).pass).toBe(true)
  })

  it('holds poke to its own limit, which by default grows with max_verts', async () => {
    const loose = await checked(stiff, body, { ...walk, max_verts: 100 })
    expect(loose.pass).toBe(true)
    expect(loose.metrics.limits.max_poke_cm2).toBeGreaterThan(1000)
    const strict = await checked(stiff, body, { ...walk, max_verts: 100, max_poke_cm2: 1 })
    expect(strict.failures.map(({ rule }) => rule)).toEqual(['max_poke_cm2', 'max_poke_cm2'])
    expect((await checked(stiff, body, { ...walk, depth_mm: 90 })).pass).toBe(true)
  })

  describe('with a lining under the skin and covered', () => {
    const lined = () =>
      stiffly(
        fixtureGarment({
          mesh: joinCloths([fixtureSkirt(), tube({ top: 0.97, bottom: 0.92, radius: [0.185, 0.105] })]),
        }),
      )
    const idle = () => ({ ...walk, clips: ['Idle'] })

    it('counts it by default, and not with count visible', async () => {
      expect((await checked(await lined(), body, idle())).pass).toBe(false)
      const { pass, metrics } = await checked(await lined(), body, { ...idle(), count: 'visible' })
      expect([pass, metrics.worst_visible_verts, metrics.worst_verts]).toEqual([true, 0, 176])
    })

    it('gives the rest frame of a full sweep its own budget, and holds G3 to max_verts', async () => {
      const limits = { ...idle(), max_verts_rest: 500 }
      expect(labels(await checked(await lined(), body, limits))).not.toContain('rest')
      const rest = await checked(await lined(), body, limits, { gate: 'g3' })
      expect([rest.gate, rest.checked_at_stage, labels(rest)]).toEqual(['g3', 'fit', ['rest']])
    })
  })

  it('skips ignored and bodyshell parts, and cannot pass with nothing to check', async () => {
    const belt = await stiffly(
      fixtureGarment({ name: 'Belt', mesh: tube({ top: 1.18, bottom: 1.15, radius: [0.2, 0.12] }) }),
    )
    const shell = { ...stiff.parts[0], name: 'Shell', kind: 'bodyshell' }
    const garment = { ...stiff, parts: [...stiff.parts, ...belt.parts, shell] }
    expect(await checked(garment, body, { ...walk, ignore_parts: ['Skirt'] })).toMatchObject({
      pass: true,
      metrics: { parts: ['Belt'] },
    })
    await expect(checked(garment, body, { ...walk, ignore_parts: ['Skirt', 'Belt'] })).rejects.toThrow(
      /no cloth to check/,
    )
  })

  it('draws failing frames within the budget, spread over the clips, with the fault in red at the centre', async () => {
    const written = new Map()
    const write = async (path, bytes) => void written.set(path, bytes)
    const report = await checked(stiff, body, { ...walk, clips: ['Walk', 'Run'], max_render_frames: 2 }, { write })
    expect([...written.keys()].sort()).toEqual(report.artifacts)
    expect(report.failures.filter(({ picture }) => picture).map(({ frame }) => frame.split('[')[0])).toEqual([
      'Walk',
      'Run',
    ])
    const { data, width, height } = await readImage(written.get(report.artifacts[0]))
    const [red, green] = data.subarray(((height / 2) * width + width / 2) * 4)
    expect(red).toBeGreaterThan(green * 2)
    expect((await checked(stiff, body, { ...walk, max_render_frames: 0 }, { write })).artifacts).toEqual([])
  })
})

describe('gape', () => {
  const gape = (band, garment = stiff, more = {}) =>
    checked(garment, body, { ...walk, max_verts: 999, gape: { Skirt: band } }, more)
  const exposed = async (band) => (await gape(band)).metrics.per_frame.map((frame) => frame.gape.Skirt)
  const waist = { band_z: [0.99, 1.06] }
  const thighFronts = { band_z: [0.6, 0.8], facing: 'front', facing_min: 0.9, ray_mm: 200, gap_mm: 200 }

  it('passes covered skin, and counts cloth past gap_mm or ray_mm as no cover', async () => {
    expect((await gape({ ...waist, gap_mm: 40 })).pass).toBe(true)
    expect((await gape({ ...waist, gap_mm: 5 })).failures[0].rule).toBe('max_exposed_verts')
    expect((await gape({ ...waist, gap_mm: 40, ray_mm: 5 })).pass).toBe(false)
  })

  it('chooses the band at rest, narrowed by band_x, band_y and facing', async () => {
    const above = { band_z: [1.14, 1.16] }
    expect((await exposed(above))[0]).toBe(24)
    expect((await exposed({ ...above, band_x: [0.01, 1] }))[0]).toBe(11)
    expect((await exposed({ ...above, band_x: [0.01, 1], band_y: [0.01, 1] }))[0]).toBe(5)
    expect((await exposed({ ...above, facing: [0, -2, 0], facing_min: 0.999 }))[0]).toBe(1)
    const [rest, , striding] = await exposed(thighFronts)
    expect([rest, striding > 0]).toEqual([0, true])
  })

  it('limits the increase over rest, and with both limits needs both', async () => {
    const above = { band_z: [1.14, 1.16] }
    expect((await gape({ ...above, max_exposed_delta: 0 })).pass).toBe(true)
    expect((await gape({ ...above, max_exposed_delta: 0, max_exposed_verts: 5 })).pass).toBe(false)
    expect((await gape({ ...thighFronts, max_exposed_delta: 0, max_exposed_verts: 999 })).failures[0].rule).toBe(
      'max_exposed_delta',
    )
  })

  it('judges the rest pose only with check_rest', async () => {
    expect((await gape({ band_z: [1.14, 1.16] }, stiff, { gate: 'g3' })).pass).toBe(true)
    expect(labels(await gape({ band_z: [1.14, 1.16], check_rest: true }, stiff, { gate: 'g3' }))).toEqual(['rest'])
  })

  it('takes cover from the named parts alone', async () => {
    const belt = await stiffly(
      fixtureGarment({ name: 'Belt', mesh: tube({ top: 1.18, bottom: 1.12, radius: [0.2, 0.12] }) }),
    )
    const garment = { ...stiff, parts: [...stiff.parts, ...belt.parts] }
    expect((await gape({ band_z: [1.14, 1.16] }, garment)).pass).toBe(false)
    expect((await gape({ band_z: [1.14, 1.16], parts: ['Skirt', 'Belt'] }, garment)).pass).toBe(true)
  })

  it('refuses a band that holds no skin', async () => {
    await expect(gape({ band_z: [950, 1300] })).rejects.toThrow(/gape\.Skirt.*no vertex.*metres/)
  })
})
