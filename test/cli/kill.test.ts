import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { hashFile } from '../../src/engine/io/files/hash'
import { listBackups } from '../../src/engine/project/work/backups'
import { runCli, startCli } from '../helpers/cli'
import { fixtureWorkspace } from '../helpers/fixture-files'
import { KILL_ROUNDS, KILL_SEED, KILL_TIMEOUT_MS, killMoments } from '../helpers/kill'

/** The moment is counted in events and then in milliseconds, so that it falls inside the run on any machine. */
const moments = fc.record({ events: fc.noBias(fc.integer({ min: 1, max: 32 })), ms: fc.noBias(fc.nat(12)) })

function killAt({ events, ms }, args) {
  const { child, done } = startCli([...args, '--json'])
  let seen = 0
  child.stdout.on('data', (text) => {
    seen += text.split('\n').filter((line) => !line.includes('"progress"')).length - 1
    if (seen >= events) setTimeout(() => child.kill('SIGKILL'), ms)
  })
  return done
}

it(`survives being killed at ${KILL_ROUNDS} random moments (seed ${KILL_SEED})`, {
  timeout: KILL_TIMEOUT_MS,
}, async () => {
  const { workspace, workDir, configPath } = await fixtureWorkspace({ config: { skin: { repair: false } } })
  const [glb, run] = [join(workspace, 'out', 'Female_Test_Legs.glb'), ['run', configPath]]
  const config = JSON.parse(readFileSync(configPath, 'utf8'))
  const versions = []
  for (const lift of [0, 0.01]) {
    const text = JSON.stringify({ ...config, align: { ...config.align, offset: [0, 0, lift] } })
    writeFileSync(configPath, text)
    const { code } = await runCli(run)
    versions.push({ text, code, glb: await hashFile(glb), g5: readFileSync(join(workDir, 'qc', 'g5.json'), 'utf8') })
  }
  expect(versions[0].glb).not.toBe(versions[1].glb)

  for (const [round, moment] of killMoments(moments).entries()) {
    const [wanted, label, handEdit] = [versions[round % 2], JSON.stringify({ round, ...moment }), `by hand ${round}`]
    writeFileSync(configPath, wanted.text)
    writeFileSync(glb, handEdit)
    const handHash = await hashFile(glb)
    await killAt(moment, [...run, '--force'])
    expect([handHash, wanted.glb], label).toContain(await hashFile(glb))

    expect((await runCli(run)).code, label).toBe(wanted.code)
    expect([await hashFile(glb), readFileSync(join(workDir, 'qc', 'g5.json'), 'utf8')], label).toEqual([
      wanted.glb,
      wanted.g5,
    ])
    expect(
      listBackups(workDir).some(({ sha256, copy }) => sha256 === handHash && existsSync(copy)),
      label,
    ).toBe(true)
    expect(readdirSync(join(workspace, 'out')), label).toHaveLength(1)
  }
})
