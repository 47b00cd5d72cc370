import { cpSync, rmSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { encodeCheckpoint, readCheckpoint } from '../../../../src/engine/pipeline/checkpoints/checkpoints'
import { tempFolder } from '../../../helpers/temp-folder'
import { MESH_RUN, TOY_GLB, toyWorkspace } from '../../../helpers/toy-pipeline'

const from = (step) => MESH_RUN.slice(MESH_RUN.indexOf(step))

async function afterOneRun(request = {}) {
  const toy = toyWorkspace()
  expect((await toy.run(request)).exitCode).toBe(0)
  return toy
}

describe('the cache', () => {
  it('reuses everything, warnings and resolved.json included, unless forced', async () => {
    const toy = await afterOneRun()
    const resolved = toy.read('work/toy/resolved.json')
    const again = await toy.run()
    expect(again).toMatchObject({ ran: [], exitCode: 0, outputs: [toy.path(TOY_GLB)] })
    expect(again.events).toContainEqual(expect.objectContaining({ level: 'warn', message: 'A panel is flipped.' }))
    expect(toy.read('work/toy/resolved.json')).toBe(resolved)
    expect(JSON.parse(resolved)._resolved).toMatchObject({ align: { scale_z: 0.001 }, qc_mode: { mode: 'light' } })
    expect((await toy.run({ force: true })).ran).toEqual(MESH_RUN)
    expect(toy.read('work/toy/resolved.json')).toBe(resolved)
  })

  it.each([
    ['cloth.obj', MESH_RUN],
    ['cloth.mtl', MESH_RUN],
    ['body.glb', from('prepare')],
    ['flax.png', from('prepare')],
    ['anim/pack.glb', from('skin')],
  ])('follows the content of %s', async (file, steps) => {
    const toy = await afterOneRun()
    toy.write(file, 'changed')
    expect((await toy.run()).ran).toEqual(steps)
  })

  it('reuses a step that spreads the whole config, until a key is added', async () => {
    const toy = toyWorkspace()
    toy.code.fit = async ({ config }) => ({ text: Object.keys({ ...config }).join() })
    await toy.run()
    expect((await toy.run()).ran).toEqual([])
    toy.configure({ catalog: { name: 'Toy' } })
    expect((await toy.run()).ran).toContain('fit')
  })

  it('ignores a touch, and sees a change that keeps the size and the time', async () => {
    const toy = await afterOneRun()
    utimesSync(toy.path('cloth.obj'), 1000, 1000)
    expect((await toy.run()).ran).toEqual([])
    toy.write('cloth.obj', 'CLOTH.OBJ')
    utimesSync(toy.path('cloth.obj'), 1000, 1000)
    expect((await toy.run()).ran).toEqual(MESH_RUN)
  })

  it.each([
    [{ expect: { penetration: { max_verts: 5 } } }, ['g3', 'g5']],
    [{ expect: { budget: { Skirt: { min_iou: 0.5 } } } }, ['budget']],
    [{ expect: { islands: { count: 1 } } }, ['g2']],
    [{ expect: { budget: { Skirt: { tris: 50 } } } }, from('reduce')],
    [{ parts: { Skirt: { offset_mm: 6 } } }, from('fit')],
    [{ parts: { Skirt: { weights: 'skirt' } } }, from('skin')],
    [{ parts: { Skirt: { exclude_bones: ['hand_l'] } } }, from('skin')],
    [{ expect: { penetration: { clip_aliases: { Walk: 'Jog' } } } }, from('skin')],
    [{ parts: { Skirt: { layer: 2 } } }, from('prepare')],
    [{ export: { set: 'Other' } }, ['export']],
  ])('reruns for %j only %j', async (change, steps) => {
    const toy = await afterOneRun()
    toy.configure(change)
    expect((await toy.run()).ran).toEqual(steps)
  })

  it('reruns G5 alone for another QC mode, and leaves the GLB untouched', async () => {
    const toy = await afterOneRun()
    const { ino } = statSync(toy.path(TOY_GLB))
    expect((await toy.run({ qc: 'deep' })).ran).toEqual(['g5'])
    expect(statSync(toy.path(TOY_GLB)).ino).toBe(ino)
  })

  it.each([
    ['checkpoints/fit.cbor', ['fit']],
    ['qc/g5.json', ['g5']],
    ['export/Female_Toy_Legs.glb', ['export']],
    ['state.json', MESH_RUN],
  ])('does not trust a damaged %s', async (file, steps) => {
    const toy = await afterOneRun()
    toy.write(`work/toy/${file}`, '{"pass": tr')
    expect(await toy.run()).toMatchObject({ ran: steps, exitCode: 0 })
  })

  it('still fails on a reused failing gate', async () => {
    const toy = toyWorkspace()
    toy.write('cloth.obj', 'fail:g5')
    await toy.run()
    expect(await toy.run()).toMatchObject({ ran: [], exitCode: 2 })
  })

  it('never reuses a step whose input changed under it', async () => {
    const toy = toyWorkspace()
    const { census } = toy.code
    toy.code.census = (context) => {
      const result = census(context)
      toy.write('cloth.obj', 'saved during the run')
      return result
    }
    await toy.run()
    toy.code.census = census
    toy.write('cloth.obj', 'cloth.obj')
    await toy.run()
    expect(toy.read(TOY_GLB)).toMatch(/^cloth.obj/)
  })

  it('runs a never-cached step every time, and owns the files that its tool wrote', async () => {
    const toy = toyWorkspace()
    const tool = vi.fn(async ({ adopt }) => {
      toy.write('work/toy/import.log', `call ${tool.mock.calls.length}`)
      await adopt('import.log')
    })
    toy.table.import = { after: ['export'], neverCached: true, load: async () => tool }
    toy.table.g7 = { ...toy.table.g2, after: ['import'] }
    await toy.run()
    for (const _ of [1, 2]) expect((await toy.run({ from: 'import' })).ran).toHaveLength(1)
    expect(tool).toHaveBeenCalledTimes(2)
  })

  it('holds in a copy of the workspace', async () => {
    const copy = join(tempFolder(), 'moved')
    cpSync((await afterOneRun()).root, copy, { recursive: true })
    expect(await toyWorkspace({}, copy).run()).toMatchObject({ ran: [], exitCode: 0 })
  })

  it.each([
    ['resolved.json', '{"_resolved": {"format": 99}}', []],
    ['state.json', '{"version": 99}', MESH_RUN],
    ['checkpoints/fit.cbor', 'of another format', ['fit']],
  ])('makes the %s of an unknown version again', async (name, text, ran) => {
    const toy = await afterOneRun()
    toy.write(`work/toy/${name}`, text)
    expect(await toy.run()).toMatchObject({ exitCode: 0, ran })
  })
})

describe('--from', () => {
  it('starts from checkpoints that are up to date', async () => {
    const toy = await afterOneRun({ to: 'reduce' })
    await toyWorkspace({ parts: { Skirt: { offset_mm: 9 } } }).run()
    expect((await toy.run({ from: 'skin' })).ran).toEqual(from('skin'))
    expect(toy.read(TOY_GLB)).toBe('cloth.obj prepare fit reduce skin')
  })

  it.each([
    ['census, but cloth.obj changed', (toy) => toy.write('cloth.obj', 'new')],
    [
      'fit, but parts.Skirt.offset_mm changed from 4 to 9',
      (toy) => toy.configure({ parts: { Skirt: { offset_mm: 9 } } }),
    ],
    ['reduce, but checkpoints/reduce.cbor is missing', (toy) => rmSync(toy.path('work/toy/checkpoints/reduce.cbor'))],
    ['census, but it has not run', (toy) => rmSync(toy.workDir, { recursive: true })],
  ])('refuses to go on: needs %s', async (message, spoil) => {
    const toy = await afterOneRun()
    spoil(toy)
    const run = await toy.run({ from: 'skin', force: true })
    expect(run).toMatchObject({ exitCode: 3, ran: [] })
    expect(run.problem.message).toContain(message)
  })
})

describe("an earlier run's report", () => {
  it('goes when the source breaks, while the GLB stays', async () => {
    const toy = await afterOneRun()
    const glb = toy.read(TOY_GLB)
    toy.write('cloth.obj', 'broken')
    expect((await toy.run()).exitCode).toBe(3)
    for (const gate of ['g2', 'g3', 'budget', 'g5']) expect(toy.exists(`work/toy/qc/${gate}.json`)).toBe(false)
    expect(toy.read('work/toy/report.html')).toContain('It is broken.')
    expect(toy.read(TOY_GLB)).toBe(glb)
  })

  it('goes when a shorter run outdates it, its gate is disarmed or its gate cannot look', async () => {
    const toy = await afterOneRun()
    toy.configure({ parts: { Skirt: { offset_mm: 9 } }, expect: { budget: null } })
    toy.code.g3 = () => Promise.reject(new Error('no body'))
    expect(await toy.run({ to: 'fit' })).toMatchObject({ exitCode: 3, states: { g3: 'error' } })
    const left = ['g2', 'g3', 'budget', 'g5'].filter((gate) => toy.exists(`work/toy/qc/${gate}.json`))
    expect(left).toEqual(['g2'])
  })

  it('takes its pictures with it', async () => {
    const toy = toyWorkspace()
    toy.write('cloth.obj', 'fail:g5')
    await toy.run()
    expect(toy.exists('work/toy/qc/g5_frame_001.png')).toBe(true)
    toy.write('cloth.obj', 'mended')
    await toy.run()
    expect(toy.exists('work/toy/qc/g5_frame_001.png')).toBe(false)
  })
})

describe('checkpoints', () => {
  it('come back from disk with their typed arrays', async () => {
    const toy = await afterOneRun()
    const other = toyWorkspace()
    other.write('cloth.obj', 'pushes the first out of memory')
    await other.run()
    expect(await readCheckpoint(toy.workDir, 'census')).toEqual({
      text: 'cloth.obj',
      positions: new Float32Array([1, 2, 3]),
    })
    expect((await readCheckpoint(toy.workDir, 'bake')).text).toMatch(/reduce$/)
    toy.write('work/toy/checkpoints/fit.cbor', 'damaged')
    await expect(readCheckpoint(toy.workDir, 'fit')).rejects.toThrow('missing or damaged')
  })

  it('are the same bytes for equal values, whatever buffer holds them', async () => {
    const view = new Uint32Array([9, 1, 2, 9]).subarray(1, 3)
    const first = await encodeCheckpoint({ indices: view, bytes: new Uint8Array([5, 7]).subarray(1) })
    expect(await encodeCheckpoint({ indices: new Uint32Array([1, 2]), bytes: new Uint8Array([7]) })).toEqual(first)
  })
})
