/** What the commands say and ship, with the real stages on a small skirt. */
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { jsonLines, runCli, startCli } from '../helpers/cli'
import { STIFF, stridingSkirt } from '../helpers/striding-skirt'

const GLB = 'Female_Test_Legs.glb'

async function skirt() {
  const files = await stridingSkirt()
  return {
    ...files,
    garment: (command, ...args) => runCli([command, 'configs/skirt.json', ...args], { cwd: files.workspace }),
    shipped: () => readFileSync(join(files.workspace, 'out', GLB)),
  }
}

it('keeps a signed GLB through a failing run, and measures that file and not the one in work/', async () => {
  const { configure, garment, shipped } = await skirt()
  expect(await garment('signoff')).toMatchObject({ code: 0 })
  const signed = shipped()

  configure(STIFF)
  const failed = await garment('run')
  expect(failed).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/was left alone.*work.skirt.export.*not exported/s),
  })
  const partial = await garment('run', '--from', 'export', '--qc', 'deep')
  expect(partial).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/FAIL skirt \(G5 failed; deep QC;.* export only/),
  })
  expect(shipped().equals(signed)).toBe(true)
  expect((await garment('status')).stdout).toMatch(/Failing[\s\S]*Stale +out.Female_Test_Legs.glb[\s\S]*signed off/)

  const args = [
    '--body',
    'bodies/body.glb',
    '--anim',
    'anim/UAL1.glb',
    '--clips',
    'Walk',
    '--max-verts',
    '1000',
    '--max-poke-cm2',
    '150',
  ]
  expect(await garment('check', ...args)).toMatchObject({ code: 0, stderr: expect.stringContaining(`${GLB} is stale`) })
})

it('gates each level of detail by its own limit, and retires the level that is taken away', async () => {
  const { workspace, configure, garment } = await skirt()
  const lodsReport = ({ stdout }) => jsonLines(stdout).find(({ report }) => report?.gate === 'lods').report
  const out = () => readdirSync(join(workspace, 'out'))
  configure({ export: { lods: [0.8, 0.02] } })
  const coarse = await garment('run', '--qc', 'deep', '--json')
  expect(lodsReport(coarse)).toMatchObject({ pass: false, failures: [{ part: 'lod2' }] })
  expect([coarse.code, readdirSync(workspace).includes('out')]).toEqual([2, false])

  configure({ export: { lods: [0.8, 0.02] }, expect: { lods: { max_poke_cm2: [150, 1e5] } } })
  expect([(await garment('run')).code, out().length]).toEqual([0, 3])
  configure({ export: { lods: [0.8] } })
  expect((await garment('run')).stdout).toContain('Female_Test_Legs_lod2.glb is no longer exported')
  expect(out()).toEqual([GLB, 'Female_Test_Legs_lod1.glb'])
})

it('asks for a waiver of a missing texture, and keeps the warning in the record', async () => {
  const { workspace, garment, loseTexture } = await skirt()
  loseTexture()
  expect(await garment('signoff')).toMatchObject({ code: 2, stdout: expect.stringContaining('--waive "textures=') })
  expect(await garment('signoff', '--waive', 'textures=Plain on purpose')).toMatchObject({ code: 0 })
  const text = readFileSync(join(workspace, 'signoffs', 'skirt.json'), 'utf8')
  expect(JSON.parse(text).warnings).toContainEqual(expect.stringContaining('lost.png'))
  expect(text).not.toContain('kākahu')
})

// Windows has no signal that a child can catch.
it.skipIf(process.platform === 'win32')(
  'writes the ending of a run that is cancelled while a step is busy',
  async () => {
    const { workspace, workDir, configure } = await skirt()
    configure({ skin: { repair: true } })
    const { child, done } = startCli(['run', 'configs/skirt.json', '--json'], { cwd: workspace })
    child.stdout.on('data', (text) => /"id":"skin"[^}]*"running"/.test(text) && child.kill('SIGINT'))
    expect((await done).code).toBe(130)
    const [id] = readdirSync(join(workDir, 'runs'))
    expect(JSON.parse(readFileSync(join(workDir, 'runs', id, 'run.json'), 'utf8')).status).toBe('cancelled')
  },
)
