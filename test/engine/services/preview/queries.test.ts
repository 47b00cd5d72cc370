import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readImage } from '../../../../src/engine/io/image/read-image'
import { QUERIES } from '../../../../src/engine/services/preview/queries'
import { asSource, fixtureSkirt } from '../../../helpers/fixture'
import { fixtureWorkspace, writeObjFile } from '../../../helpers/fixture-files'
import { stiffRun } from '../../../helpers/stiff-run'

describe('before any run', () => {
  const source = asSource({ Upper: fixtureSkirt({ bottom: 0.9 }), Lower: fixtureSkirt({ top: 0.85 }) })

  it('shows the source on the body, working out its units, with an island for each vertex', async () => {
    const { configPath } = await fixtureWorkspace({ source, config: { align: undefined } })
    expect((await QUERIES.outline({ configPath })).stages.map(({ stage }) => stage)).toEqual(['census'])
    const { meshes, bounds } = await QUERIES.garment({ configPath, stage: 'census' })
    expect(bounds.max[2]).toBeCloseTo(1.1)
    expect(
      meshes[0].islands.every((island, vertex) => island === Number(meshes[0].positions[vertex * 3 + 2] < 0.87)),
    ).toBe(true)
    const { parts } = await QUERIES.islandParts({ configPath, parts: { Hem: { groups: ['Low*'] }, Rest: {} } })
    expect(parts).toEqual({ Hem: [1], Rest: [0] })
    expect(await QUERIES.reports({ configPath })).toEqual([])
  })

  it('follows a new export, in the view and in the thumbnail', async () => {
    const { configPath, sourcePath } = await fixtureWorkspace({ source })
    const [outline, thumbnail] = [await QUERIES.outline({ configPath }), await QUERIES.thumbnail({ configPath })]
    expect((await readImage(thumbnail)).data[3]).toBe(0)
    await QUERIES.garment({ configPath, stage: 'census' })
    writeObjFile(sourcePath, asSource({ Skirt: fixtureSkirt({ bottom: 0.8 }) }))
    expect((await QUERIES.outline({ configPath })).stages).not.toEqual(outline.stages)
    expect((await QUERIES.garment({ configPath, stage: 'census' })).bounds.min[2]).toBeCloseTo(0.8)
    expect(await QUERIES.thumbnail({ configPath })).not.toEqual(thumbnail)
  })
})

const run = await stiffRun()

describe('after a run', () => {
  it('shows every stage, with skin on the last two', async () => {
    const { configPath } = run
    const bones = {}
    for (const { stage } of (await QUERIES.outline({ configPath })).stages) {
      bones[stage] = (await QUERIES.garment({ configPath, stage })).bones?.map(({ name }) => name) ?? []
    }
    expect(bones).toEqual({ census: [], prepare: [], fit: [], reduce: [], skin: ['Hips'], export: ['Hips'] })
  })

  it('paints poke in exactly the frames where G5 found it', async () => {
    for (const frame of run.g5.metrics.per_frame.filter(({ clip }) => clip !== 'Dance_Loop')) {
      const { contacts } = await QUERIES.pose({
        configPath: run.configPath,
        stage: 'skin',
        pose: frame,
        withContacts: true,
      })
      expect(
        contacts.garment[0].some((depth) => depth > 0),
        frame.frame,
      ).toBe(frame.poke_cm2 > 0 || frame.visible_verts > 0)
    }
  })

  it('plays a clip through the same poses that the gate uses', async () => {
    const { configPath } = run
    expect(await QUERIES.clipNames({ configPath })).toEqual(['Dance_Loop', 'Idle_Loop', 'Walk_Loop'])
    const frames = await QUERIES.clip({ configPath, stage: 'skin', clip: 'Walk_Loop' })
    const pose = { source: 'clip', clip: 'Walk_Loop', seconds: frames[7].seconds }
    expect((await QUERIES.pose({ configPath, stage: 'skin', pose })).matrices).toEqual(frames[7].matrices)
    expect(frames[7].matrices).not.toEqual(frames[0].matrices)
  })

  it('reads a sparse report, and names a damaged one', async () => {
    const file = join(run.workDir, 'qc', 'g8.json')
    writeFileSync(file, '\uFEFF{ "pass": false, "failures": [{ "detail": "no slot", "frame": null }] }')
    expect((await QUERIES.reports(run)).at(-1)).toMatchObject({ gate: 'g8', failures: [{ part: '' }], artifacts: [] })
    writeFileSync(file, '{ "pass": fal')
    await expect(QUERIES.reports(run)).rejects.toMatchObject({ problem: { file } })
  })
})
