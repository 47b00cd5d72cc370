import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { runCli } from '../helpers/cli'
import { writtenSkirt } from '../helpers/pattern'
import { copyOfSample } from '../helpers/sample'

async function garment() {
  const { workspace, config } = await copyOfSample()
  const work = (...names) => join(workspace, 'work', 'wrap', ...names)
  const write = (md, more = {}) => {
    const own = { extends: 'mannequin.json', parts: { Wrap: { slot: 'Legs' } }, skin: { repair: false } }
    writeFileSync(config('wrap'), JSON.stringify({ ...own, export: { set: 'Wrap', out_dir: 'out' }, md, ...more }))
  }
  const run = async (...args) => {
    const { stdout, stderr, code } = await runCli(['run', config('wrap'), ...args])
    return { code, text: stdout + stderr }
  }
  const versions = () => readdirSync(join(workspace, 'drapes/wrap')).filter((name) => name.endsWith('.obj'))
  return { workspace, configPath: config('wrap'), work, write, run, versions }
}

describe('garment run, from a pattern', () => {
  it('publishes a version for each new drape, which G1 measures and census reads', async () => {
    const { workspace, work, write, run, versions } = await garment()
    const md = { template: 'skirt', params: { length: 0.3 }, particle_mm: 30, snapshot: 'shots/wrap.png' }
    const drape = { height_m: 1.77, mask: { mode: 'colors', colors: [[59, 110, 165]], tol: 60 } }
    write(md, { expect: { bands: { skirt: { top_m: 1.14, bottom_m: 0.82, tol_m: 0.03 } }, drape } })
    const first = await run('--to', 'fit')
    expect(first).toMatchObject({ code: 0, text: expect.stringMatching(/G1 +pass.*G3 +pass/s) })
    expect(readFileSync(join(workspace, 'shots/wrap.png'))).toEqual(
      readFileSync(join(workspace, 'drapes/wrap/wrap_v001.png')),
    )

    expect((await run('--to', 'publish')).text).toMatch(/drape +ok +cached/)
    await run('--to', 'publish', '--force')
    expect(versions()).toEqual(['wrap_v001.obj'])

    write({ ...md, params: { length: 0.4 } })
    await run('--to', 'census')
    expect(versions()).toEqual(['wrap_v001.obj', 'wrap_v002.obj'])
    expect(readFileSync(work('census.json'), 'utf8')).toContain('wrap_v002.obj')
  })

  it('draws a bad pattern, and publishes neither it nor a drape that slid off', async () => {
    const { work, write, run } = await garment()
    write(writtenSkirt({ seams: [{ a: ['front', 0], b: ['back', 2] }] }))
    expect(await run()).toMatchObject({ code: 3, text: expect.stringContaining('panel "front", edge 0') })
    expect(readFileSync(work('pattern.svg'), 'utf8')).toContain('<polygon')
    write({ ...writtenSkirt({ waist: 0.36, hem: 0.4 }), particle_mm: 40 })
    expect(await run()).toMatchObject({ code: 3, text: expect.stringContaining('slid off') })
    expect(existsSync(work('../../drapes'))).toBe(false)
  })

  it("resolves a studio's own block as written, and does not drape it", async () => {
    const { configPath, write, run } = await garment()
    const md = { template: { id: 4 }, panels: [{ name: 'front', points: [[0, 0]] }], seams: 'auto', sim: [300] }
    write(md)
    expect(JSON.parse((await runCli(['resolve', configPath])).stdout).md).toEqual(md)
    write({ panels: md.panels })
    expect(await run()).toMatchObject({ code: 3, text: expect.stringContaining('draft_garment.py') })
  })
})
