import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { jsonLines, runCli, startCli } from '../helpers/cli'
import { fixtureClip } from '../helpers/fixture'
import { fixtureWorkspace, writePackFile } from '../helpers/fixture-files'
import { tempFolder } from '../helpers/temp-folder'

const LOOSE = { penetration: { max_verts: 10_000, anim_pack: ['anim/UAL1.glb'] } }
const QUICK = { skin: { repair: false }, expect: LOOSE }
const GLB = 'out/Female_Test_Legs.glb'

describe('a wrong command line', () => {
  it.each([
    [['run'], 'config files or --all'],
    [['run', 'a.json', '--gate-stop', '--no-gate-stop'], 'cannot be used together'],
    [['run', 'a.json', '--from', 'sew'], 'Choose from draft'],
    [['run', '--all', '--shard', '3/2'], 'i/n'],
    [['run', 'missing.json'], 'no such config'],
    [['run', '--all'], 'no configs folder'],
    [['rnu'], 'Did you mean run'],
  ])('%j is exit 3 with a message and no stack', async (args, message) => {
    const { code, stderr } = await runCli(args, { cwd: tempFolder() })
    expect([code, stderr]).toEqual([3, expect.stringContaining(message)])
    expect(stderr).not.toMatch(/^\s+at /m)
  })
})

describe('one garment', () => {
  it('is run, reused, gated, checked and signed off', async () => {
    const { workspace: cwd, workDir, sourcePath } = await fixtureWorkspace({ config: QUICK })
    const cli = (...args) => runCli(args, { cwd })
    const first = await cli('run', 'configs/skirt.json')
    expect(first.code, first.output).toBe(0)
    expect(first.stdout).toMatch(/G5 +pass[\s\S]*PASS skirt[\s\S]*run --qc deep before sign-off\n$/)

    const events = jsonLines((await cli('run', 'configs/skirt.json', '--json')).stdout)
    const { summary } = events.at(-1)
    expect(summary.outputs).toEqual([join(cwd, GLB)])
    expect(summary.steps.filter((step) => step.state === 'passed' && !step.cached)).toEqual([])

    const gate = ['gate', 'g5', '--config', join(workDir, 'resolved.json'), '--work', workDir]
    const rest = await cli(...gate, '--rest', '--json')
    expect([rest.code, JSON.parse(rest.stdout)]).toMatchObject([0, { gate: 'g3', checked_at_stage: 'fit' }])

    const check = ['check', GLB, '--body', 'bodies/body.glb', '--anim', 'anim/UAL1.glb', '--clips', 'Walk']
    const checked = await cli(...check, '--frames', '3', '--json')
    const report = JSON.parse(checked.stdout)
    expect([checked.code, report.metrics.clips.length]).toEqual([report.pass ? 0 : 2, 3])
    const still = await writePackFile(join(cwd, 'anim', 'still.glb'), [fixtureClip('Walk_Loop', 0.001)])
    const lenient = ['--max-verts', '9999', '--max-poke-cm2', '9999']
    const unchecked = await cli('check', GLB, '--body', 'bodies/body.glb', '--anim', still, ...lenient)
    expect(unchecked).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining('clips were not checked') })

    expect((await cli('signoff', 'configs/skirt.json', '--check')).code).toBe(2)
    const signed = await cli('signoff', 'configs/skirt.json', '--by', 'The artist')
    expect([signed.code, signed.stdout]).toEqual([0, expect.stringContaining('SIGNED OFF skirt (The artist')])
    expect((await cli('signoff', '--all', '--check')).code).toBe(0)

    writeFileSync(sourcePath, '# exported again\n', { flag: 'a' })
    const voided = await cli('signoff', '--set', 'test', '--check')
    expect([voided.code, voided.stdout]).toEqual([2, expect.stringContaining('garments/skirt.obj changed')])
    expect(await cli(...gate)).toMatchObject({ code: 3, stderr: expect.stringContaining('skirt.obj changed') })
    expect(existsSync(join(workDir, 'qc', 'g5.json'))).toBe(false)
  })

  it('is signed off past a failing gate only with a waiver', async () => {
    const config = { ...QUICK, expect: { ...LOOSE, islands: { count: 9 } } }
    const { workspace: cwd } = await fixtureWorkspace({ config })
    const refused = await runCli(['signoff', 'configs/skirt.json'], { cwd })
    expect([refused.code, refused.stdout]).toEqual([2, expect.stringContaining('--waive "g2=<reason>"')])
    const waived = await runCli(['signoff', 'configs/skirt.json', '--waive', 'skirt:G2=One piece: by design'], { cwd })
    expect([waived.code, waived.stdout]).toEqual([0, expect.stringContaining('G2 waived: One piece: by design')])
  })

  it.skipIf(process.platform === 'win32')('stops on Ctrl-C in a busy gate and leaves the folder usable', async () => {
    const endless = { penetration: { ...LOOSE.penetration, frames_per_clip: 10_000 } }
    const config = { ...QUICK, expect: endless, qc: { pin: ['frames_per_clip'] } }
    const { configPath, workDir } = await fixtureWorkspace({ config })
    const { child, done } = startCli(['run', configPath, '--qc', 'deep', '--json'])
    const interrupt = (text) => {
      if (!text.includes('"type":"progress","step":"g5"')) return
      child.stdout.off('data', interrupt)
      child.kill('SIGINT')
    }
    child.stdout.on('data', interrupt)
    const { code, stdout } = await done
    expect([code, jsonLines(stdout).at(-1).summary.status]).toEqual([130, 'cancelled'])
    expect([readdirSync(join(workDir, '.lock')), existsSync(join(workDir, 'qc', 'g5.json'))]).toEqual([[], false])
    expect((await runCli(['run', configPath, '--to', 'reduce'])).code).toBe(0)
  })
})

describe('--all', () => {
  it('skips tests and parents, goes on past faults, shards, and writes JUnit', async () => {
    const { workspace: cwd } = await fixtureWorkspace({ config: QUICK })
    const child = (set, more = {}) => JSON.stringify({ extends: 'skirt.json', export: { set }, ...more })
    const configs = {
      'base.json': '{"body": "bodies/body.glb"}',
      'a & b.json': '{"extends": "base.json", "parts": {"A": {}}, "source": "<missing>.obj"}',
      'failing.json': child('Failing', { expect: { islands: { count: 9 } } }),
      'twin1.json': child('Twin'),
      'twin2.json': child('Twin'),
      'tests/trial.json': child('Trial'),
    }
    mkdirSync(join(cwd, 'configs', 'tests'))
    for (const [name, text] of Object.entries(configs)) writeFileSync(join(cwd, 'configs', name), text)
    const endings = async (...args) => {
      const { code, stdout } = await runCli(['run', '--all', '--to', 'census', '--json', ...args], { cwd })
      const ends = jsonLines(stdout).filter(({ type }) => type === 'run-end')
      return [code, ...ends.map(({ summary }) => `${summary.name} ${summary.status}`).sort()]
    }
    const all = [3, 'a & b error', 'failing failed', 'skirt passed', 'twin1 error', 'twin2 error']
    expect(await endings('--junit', 'reports/qc.xml')).toEqual(all)
    expect(await endings('--shard', '2/5')).toEqual([2, 'failing failed'])

    const junit = readFileSync(join(cwd, 'reports', 'qc.xml'), 'utf8')
    expect(junit).toContain('<testsuites name="garment" tests="7" failures="1" errors="3" skipped="0">')
    expect(junit).toMatch(/classname="a &#38; b".*&#60;missing&#62;/)
  })
})

it('finishes the batch and its JUnit report when the reader of both streams has gone', async () => {
  const { workspace, configPath } = await fixtureWorkspace({ config: QUICK })
  const args = ['run', 'missing.json', 'absent.json', configPath, '--jobs', '1', '--junit', 'qc.xml']
  const { child, done } = startCli(args, { cwd: workspace })
  for (const stream of [child.stdout, child.stderr]) stream.destroy()
  expect((await done).code).toBe(3)
  expect([GLB, 'qc.xml'].map((file) => existsSync(join(workspace, file)))).toEqual([true, true])
})
