import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { listRuns, readRun } from '../../../../src/engine/pipeline/runner/history'
import { compareRuns } from '../../../../src/shared/compare-runs'
import { MESH_RUN, toyWorkspace } from '../../../helpers/toy-pipeline'

describe('past runs', () => {
  it('keep a deep run whole after a light one, and can be compared', async () => {
    const toy = toyWorkspace()
    toy.write('cloth.obj', 'fail:g5')
    await toy.run({ qc: 'deep' })
    toy.write('cloth.obj', 'mended')
    toy.configure({ parts: { Skirt: { offset_mm: 6 } } })
    await toy.run()
    const [light, deep] = listRuns(toy.workDir).map(({ id }) => readRun(toy.workDir, id))
    expect([light.summary.status, deep.summary.status]).toEqual(['passed', 'failed'])
    expect(deep.log).toContainEqual(expect.objectContaining({ step: 'prepare', message: 'A panel is flipped.' }))
    for (const file of ['qc/g5_frame_001.png', 'report.html']) expect(existsSync(join(deep.folder, file))).toBe(true)

    const { gates, settings, steps } = compareRuns(deep, light)
    expect(gates.at(-1)).toMatchObject({ gate: 'g5', appeared: [], gone: [{ detail: 'A thigh shows.' }] })
    expect(gates.at(-1).figures[0]).toMatchObject({ before: '9.0 cm²', after: '0.0 cm²' })
    expect(settings).toContainEqual(
      expect.objectContaining({ key: 'parts.Skirt.offset_mm', before: undefined, after: 6 }),
    )
    expect(steps.find(({ id }) => id === 'export')).toMatchObject({
      before: { state: 'not-run' },
      after: { state: 'passed' },
    })
  })

  it('are pruned by mode, and folders that are not ours to read stay', async () => {
    const toy = toyWorkspace()
    const newer = 'work/toy/runs/20000101T000000000-ab/run.json'
    toy.write(newer, '{"version": 99}')
    await toy.run({ qc: 'deep' })
    for (let count = 0; count < 22; count++) await toy.run()
    expect(listRuns(toy.workDir).map(({ qc }) => qc.mode)).toEqual([...Array(20).fill('light'), 'deep'])
    expect(toy.exists(newer)).toBe(true)
    expect(() => readRun(toy.workDir, '../..')).toThrow('no longer in the history')
  })

  it('show a run that is under way, and one that was cut off', async () => {
    const toy = toyWorkspace()
    const fitStage = toy.code.fit
    const during = {}
    toy.code.fit = (context) => {
      const [summary] = listRuns(toy.workDir)
      const files = ['run.json', 'events.jsonl'].map((name) => `work/toy/runs/${summary.id}/${name}`)
      Object.assign(during, { summary, files: files.map((name) => [name, toy.read(name)]) })
      return fitStage(context)
    }
    await toy.run()
    expect(during.summary.status).toBe('running')
    for (const [name, text] of during.files) toy.write(name, text)
    const [{ status, steps }] = listRuns(toy.workDir)
    expect([status, steps.find(({ id }) => id === 'fit').state]).toEqual(['cancelled', 'cancelled'])
    toy.code.fit = fitStage
    await toy.run()
    expect(JSON.parse(toy.read(during.files[0][0])).status).toBe('cancelled')
  })
})

describe('a run', () => {
  it('can be cancelled, and the next goes on from there', async () => {
    const toy = toyWorkspace()
    const [{ fit }, controller] = [toy.code, new AbortController()]
    toy.code.fit = async ({ signal }) => controller.abort() ?? signal.throwIfAborted()
    expect(await toy.run({}, controller.signal)).toMatchObject({ exitCode: 130, states: { fit: 'cancelled' } })
    toy.code.fit = fit
    expect((await toy.run()).ran).toEqual(MESH_RUN.slice(3))
  })

  it('waits for another of the same garment, and reuses its work', async () => {
    const toy = toyWorkspace()
    const runs = await Promise.all([toy.run(), toy.run()])
    const fresh = runs.map(({ steps }) => steps.filter((step) => step.cached === false).length)
    expect(runs.map((run) => run.exitCode)).toEqual([0, 0])
    expect(fresh.sort()).toEqual([0, MESH_RUN.length])
  })
})
