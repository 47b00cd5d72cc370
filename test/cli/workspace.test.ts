import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { encodePng } from '../../src/engine/core/image/image'
import { runCli } from '../helpers/cli'
import { fixtureWorkspace } from '../helpers/fixture-files'

const QUICK = { skin: { repair: false }, expect: {} }

async function quickWorkspace() {
  const made = await fixtureWorkspace({ config: QUICK })
  const at = (path) => join(made.workspace, path)
  return { ...made, at, run: (...args) => runCli(['run', ...args], { cwd: made.workspace }) }
}

describe('a workspace as people keep it', () => {
  it('picks up a missing texture that arrives in another letter case', async () => {
    const { at, run, sourcePath } = await quickWorkspace()
    const obj = readFileSync(sourcePath, 'utf8').replace(/^(mtllib|usemtl) .*$/gm, '')
    writeFileSync(sourcePath, `mtllib wool.mtl\nusemtl wool\n${obj}`)
    writeFileSync(at('garments/wool.mtl'), 'newmtl wool\nmap_Kd D:\\Old\\WOOL.PNG\n')
    const census = async () => (await run('configs/skirt.json', '--to', 'census')).stdout
    expect(await census()).toContain('was not found')
    writeFileSync(at('garments/wool.png'), await encodePng({ width: 1, height: 1, data: Uint8Array.of(9, 9, 9, 255) }))
    expect(await census()).toContain('was found as')
    expect(await census()).toMatch(/census +ok +cached/)
  })

  it('refuses a copied config that kept its name, but not a variant that extends it', async () => {
    const { at, run, configPath } = await quickWorkspace()
    copyFileSync(configPath, at('configs/copy.json'))
    writeFileSync(at('configs/variant.json'), '{ "name": "skirt", "extends": "skirt.json" }')
    expect((await run('configs/skirt.json')).code).toBe(0)
    expect(await run('configs/copy.json')).toMatchObject({ code: 3, stderr: expect.stringContaining('both write') })
    expect((await run('configs/variant.json')).code).toBe(0)
  })

  it('expands * where the shell has not', async () => {
    const { run } = await quickWorkspace()
    expect((await run('configs/*.json', '--to', 'census')).stdout).toContain('PASS skirt')
    expect(await run('configs/x*.json')).toMatchObject({ code: 3, stderr: expect.stringContaining('no such config') })
  })

  it('knows a source that Git LFS has not fetched', async () => {
    const { run, sourcePath } = await quickWorkspace()
    writeFileSync(sourcePath, 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n')
    expect(await run('configs/skirt.json')).toMatchObject({ code: 3, stderr: expect.stringContaining('git lfs pull') })
  })
})
