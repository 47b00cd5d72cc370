import { describe, expect, it } from 'vitest'
import { STEPS } from '../../../../src/shared/steps'
import { MESH_RUN, TOY_GLB, toyWorkspace } from '../../../helpers/toy-pipeline'

describe('the plan', () => {
  it('has 13 stages in three groups, with the gate map', () => {
    const of = (group) => STEPS.filter((step) => step.group === group).map((step) => step.id)
    expect(of('pattern').join(' ')).toBe('draft drape g1 publish')
    expect(of('mesh').join(' ')).toBe(
      'census g2 prepare fit g3 reduce budget bake likeness skin unshaped correctives g5 export lods',
    )
    expect(of('game').join(' ')).toBe('register g8 import g7 verify g6')
  })

  it('goes from census to export, and says why it skips bake', async () => {
    const run = await toyWorkspace().run()
    expect(run).toMatchObject({ ran: MESH_RUN, exitCode: 0, states: { draft: 'not-run', verify: 'not-run' } })
    expect(run.steps.find((step) => step.id === 'bake')).toMatchObject({ state: 'skipped', reason: /bake/ })
    expect([run.events[0].type, run.events.at(-1).type]).toEqual(['run-start', 'run-end'])
  })

  it('bakes when asked, and skins the baked mesh', async () => {
    const toy = toyWorkspace({ bake: true })
    await toy.run()
    expect(toy.read(TOY_GLB)).toContain('reduce bake skin')
  })

  it('skips unarmed gates, but never G2', async () => {
    const { states } = await toyWorkspace({ expect: null }).run()
    expect(states).toMatchObject({ g2: 'passed', g3: 'skipped', budget: 'skipped', g5: 'skipped' })
  })

  it('starts at draft for a pattern without a source; a stage that it lacks is exit 3', async () => {
    const run = await toyWorkspace({ source: null, md: { template: 'skirt' } }).run()
    expect(run).toMatchObject({ exitCode: 3, states: { draft: 'error', census: 'not-run' } })
    expect(run.problem.message).toContain('cannot run draft')
  })

  it("includes the last stage's gate, and refuses a backward range", async () => {
    const toy = toyWorkspace()
    expect((await toy.run({ to: 'fit' })).ran).toEqual(MESH_RUN.slice(0, 5))
    expect(await toy.run({ from: 'skin', to: 'fit' })).toMatchObject({ exitCode: 3, ran: [] })
  })
})

describe('a failed gate', () => {
  it.each([
    [{}, false],
    [{ qc: 'light', gateStop: true }, true],
    [{ qc: 'deep' }, true],
    [{ qc: 'deep', gateStop: false }, false],
  ])('is exit 2; with %j, stopping is %s', async (request, stops) => {
    const toy = toyWorkspace()
    toy.write('cloth.obj', 'fail:g3')
    const run = await toy.run(request)
    expect(run).toMatchObject({ exitCode: 2, states: { g3: 'failed', export: stops ? 'not-run' : 'passed' } })
    expect(toy.exists(TOY_GLB)).toBe(!stops)
    expect(JSON.parse(toy.read('work/toy/qc/g3.json')).pass).toBe(false)
  })

  it('fails a run that starts after it', async () => {
    const toy = toyWorkspace()
    toy.write('cloth.obj', 'fail:g5')
    await toy.run({ qc: 'deep' })
    expect(await toy.run({ qc: 'deep', from: 'export' })).toMatchObject({ exitCode: 2, states: { g5: 'failed' } })
  })

  it('lets the run go on only with a written reason', async () => {
    const toy = toyWorkspace()
    toy.write('cloth.obj', 'fail:g5')
    expect((await toy.run({ qc: 'deep', waivers: { g5: ' ', g3: 'Other.' } })).status).toBe('failed')
    const run = await toy.run({ qc: 'deep', waivers: { g5: 'Under a cloak.' } })
    expect(run).toMatchObject({ status: 'waived', states: { g5: 'waived', export: 'passed' } })
    expect(JSON.parse(toy.read('work/toy/qc/g5.json')).pass).toBe(false)
  })
})

describe('what a run says', () => {
  it("has a banner with the mode's values, and the reminder only when light was not asked for", async () => {
    const toy = toyWorkspace()
    const run = await toy.run()
    expect(run.banner.join('\n')).toMatch(/QC mode light \(default\)[\s\S]*frames_per_clip = 2/)
    expect(run.reminder).toBe('QC mode: light -- run --qc deep before sign-off')
    expect((await toy.run({ qc: 'light' })).reminder).toBeUndefined()
    toy.configure({ qc: { default_mode: 'deep' } })
    expect((await toy.run()).reminder).toBeUndefined()
  })

  it('ends with run-end and makes no folder when the config is bad', async () => {
    const toy = toyWorkspace()
    toy.write('configs/toy.json', '{')
    const run = await toy.run()
    expect(run).toMatchObject({ exitCode: 3, events: [{ type: 'run-end' }], problem: { file: toy.configPath } })
    expect(toy.exists('work')).toBe(false)
  })

  it('tells steps to draw nothing with max_render_frames 0', async () => {
    const toy = toyWorkspace({ expect: { penetration: { max_render_frames: 0 } }, qc: { pin: ['max_render_frames'] } })
    const [census, seen] = [toy.code.census, []]
    toy.code.census = (context) => seen.push(context.drawsPictures) && census(context)
    await toy.run()
    toy.configure({ qc: { pin: [] } })
    expect((await toy.run()).ran).toEqual(['census', 'g3', 'g5'])
    expect(seen).toEqual([false, true])
  })
})
