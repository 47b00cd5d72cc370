import { rmSync } from 'node:fs'
import { basename } from 'node:path'
import { describe, expect, it } from 'vitest'
import { garmentStatus } from '../../../../src/engine/pipeline/status/garment-status'
import { listGarments } from '../../../../src/engine/pipeline/status/list-garments'
import { TOY_GLB, toyWorkspace } from '../../../helpers/toy-pipeline'

const statusOf = ({ configPath }) => garmentStatus({ configPath })
const stateOf = async (toy) => (await statusOf(toy)).state
const stepsOf = async (toy) => Object.fromEntries((await statusOf(toy)).steps.map((step) => [step.id, step.state]))

describe("a garment's state", () => {
  it('goes from never run to deep pass, which a light run does not erase', async () => {
    const toy = toyWorkspace()
    expect(await stateOf(toy)).toBe('never-run')
    expect(toy.exists('work')).toBe(false)
    await toy.run({ to: 'fit' })
    expect(await statusOf(toy)).toMatchObject({ state: 'partial', detail: 'The last run ended before reduce.' })
    await toy.run()
    expect(await stateOf(toy)).toBe('light-pass')
    await toy.run({ qc: 'deep' })
    await toy.run()
    expect(await stateOf(toy)).toBe('deep-pass')
  })

  it('is stale from the step that a change reaches, and no longer once it is undone', async () => {
    const toy = toyWorkspace()
    await toy.run({ qc: 'deep' })
    toy.write('flax.png', 'repainted')
    expect(await statusOf(toy)).toMatchObject({ state: 'stale', detail: 'Since the last run, flax.png changed.' })
    expect(await stepsOf(toy)).toMatchObject({ g2: 'passed', fit: 'stale', bake: 'skipped', g5: 'stale' })
    toy.write('flax.png', 'flax.png')
    expect(await stateOf(toy)).toBe('deep-pass')
    rmSync(toy.path(TOY_GLB))
    expect(await stateOf(toy)).toBe('unexported')
  })

  it('keeps failing when only deep QC finds the fault', async () => {
    const toy = toyWorkspace()
    const report = { gate: 'g5', checked_at_stage: 'skin', metrics: {}, failures: [], artifacts: [] }
    toy.code.g5 = async ({ request }) => ({ ...report, pass: request.qc !== 'deep' })
    await toy.run({ qc: 'deep' })
    expect((await toy.run()).exitCode).toBe(0)
    expect(await statusOf(toy)).toMatchObject({ state: 'failing', detail: 'G5 failed.' })
  })

  it('shows an error until its cause changes', async () => {
    const toy = toyWorkspace()
    toy.write('cloth.obj', 'broken')
    await toy.run()
    expect(await statusOf(toy)).toMatchObject({ state: 'failing', problem: { message: 'It is broken.' } })
    toy.write('cloth.obj', 'exported again')
    expect(await stateOf(toy)).toBe('never-run')
  })

  it('names the files to watch', async () => {
    const toy = toyWorkspace()
    await toy.run()
    const names = ['configs/toy.json', 'cloth.obj', 'cloth.mtl', 'body.glb', 'flax.png', 'anim/pack.glb', TOY_GLB]
    expect((await statusOf(toy)).files.sort()).toEqual(
      [...names, 'edits/toy/20_fit.blend', 'edits/toy/50_skin.blend', 'signoffs/toy.json'].map(toy.path).sort(),
    )
  })
})

it('lists a workspace with its parents and its broken configs', async () => {
  const toy = toyWorkspace()
  toy.write('configs/female.json', '{"body": "body.glb"}')
  toy.write('configs/lonely.json', '{"body": "body.glb"}')
  toy.write('configs/typo.json', '{"body": ')
  toy.configure({ extends: 'female.json' })
  const list = await listGarments(toy.root)
  expect(list.map(({ configPath, state }) => `${basename(configPath)} ${state}`)).toEqual([
    'female.json base',
    'lonely.json broken',
    'toy.json never-run',
    'typo.json broken',
  ])
  expect(list[2]).toMatchObject({ set: 'Toy', parentPath: toy.path('configs/female.json') })
})
