import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readSource } from '../../src/engine/adapters/sources/read-source'
import { boundsOf } from '../../src/engine/core/geometry/mesh'
import { sourceOf } from '../../src/engine/project/work/published'
import { runCli } from '../helpers/cli'
import { fixtureWorkspace } from '../helpers/fixture-files'
import { frontView, mannequin, python, RED, startMd, writePng } from '../helpers/md'
import { tempFolder } from '../helpers/temp-folder'

async function garment(md, bands = { skirt: { top_m: 1.1, bottom_m: 0.55, tol_m: 0.01 } }) {
  const expected = { bands, drape: { mask: { mode: 'colors', colors: [RED], tol: 30 } } }
  const config = { source: undefined, align: undefined, md, expect: expected }
  const files = await fixtureWorkspace({ body: mannequin, clips: [], config })
  const env = { GARMENT_USER_DATA: tempFolder(), PUBLIC: tempFolder() }
  return { ...files, cli: (...args) => runCli(args, { env }) }
}

describe.skipIf(!python)('with Marvelous Designer', () => {
  it('a run fails at once without the bridge, and goes from draft to publish with it', async () => {
    const { cli, configPath, workspace, workDir } = await garment({
      backend: 'md',
      template: 'skirt',
      snapshot: 'front.png',
    })
    const { scriptPath } = JSON.parse((await cli('md', 'install', '--json')).stdout)
    const click = expect.stringContaining('click Plugins > Plug-in > Garment Studio Bridge')
    expect(await cli('run', configPath)).toMatchObject({ code: 3, output: click })
    expect(await cli('md', 'ping')).toMatchObject({ code: 3, output: click })
    expect(existsSync(join(workDir, 'drape.png'))).toBe(false)

    const md = await startMd()
    await md.set({ picture: await writePng(frontView()) })
    await md.click(scriptPath)
    expect(await cli('md', 'ping')).toMatchObject({ code: 0, output: expect.stringContaining('plug-in 1') })
    for (const drafts of [1, 2]) {
      const { code, output } = await cli('run', configPath, '--to', 'publish')
      expect(code, output).toBe(0)
      expect((await md.state()).calls.filter((name) => name === 'NewProject')).toHaveLength(drafts)
    }
    expect(readdirSync(join(workDir, 'qc'))).toEqual(expect.arrayContaining(['g1.json', 'g1_overlay.png']))
    expect(existsSync(join(workspace, 'front.png'))).toBe(true)
    expect(readFileSync(sourceOf({ config: { name: basename(workDir), md: {} }, workspace, workDir }), 'utf8')).toMatch(
      /^f /m,
    )

    const gate = ['gate', 'g1', '--config', join(workDir, 'resolved.json'), '--work', workDir, '--snapshot']
    expect((await cli(...gate, await writePng(frontView({ cloths: [] })))).code).toBe(3)
  })

  it.each(['strip_skirt', 'tshirt', 'trousers'])('the whole script of a %s runs by hand', async (template) => {
    const { cli, configPath, workDir } = await garment({ backend: 'md', template })
    const { path, timeout_s } = JSON.parse((await cli('md', 'script', configPath, '--json')).stdout)
    expect(readFileSync(path, 'utf8')).toContain(`Timeout hint: ${timeout_s} s`)
    const md = await startMd()
    await md.set({ picture: await writePng(frontView({ samples: 1 })) })
    expect(await md.click(path)).toMatchObject({ error: null, unsaved: false })
    expect(existsSync(join(workDir, 'md', 'export', 'garment.obj'))).toBe(true)
  })
})

it("G1 measures the built-in drape's snapshot to within 1 cm of its mesh", async () => {
  const md = { template: 'skirt', fabric_color: '#ad2527', particle_mm: 30 }
  const { cli, configPath, workspace, workDir } = await garment(md, {
    skirt: { top_m: 1, bottom_m: 0.5, tol_m: 1, from: 'extent' },
  })
  for (const again of [[], ['--force']])
    expect(await cli('run', configPath, '--to', 'publish', ...again)).toMatchObject({ code: 0 })
  const { positions } = await readSource(sourceOf({ config: { name: basename(workDir), md }, workspace, workDir }), {
    dependOn() {},
    note() {},
  })
  const { min, max } = boundsOf(positions)
  const [top, bottom] = JSON.parse(readFileSync(join(workDir, 'qc', 'g1.json'), 'utf8')).metrics.edges
  expect(Math.abs(top.measured_m - max[2] / 1000)).toBeLessThan(0.01)
  expect(Math.abs(bottom.measured_m - min[2] / 1000)).toBeLessThan(0.01)
})
