import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { blenderWorkspace, canStandIn, standInBlender } from '../../../helpers/blender'
import { runCli } from '../../../helpers/cli'

async function convertingWith(code) {
  const made = await blenderWorkspace(standInBlender(code), { config: { source: 'skirt.blend' } })
  writeFileSync(join(made.workspace, 'skirt.blend'), 'BLENDER-v304')
  return made
}

describe.skipIf(!canStandIn)('a Blender that misbehaves', () => {
  test.each([
    ['leaves no result', '', 'reported success but left no result'],
    ['crashes', "process.kill(process.pid, 'SIGSEGV')", 'Blender crashed (SIGSEGV)'],
  ])('and %s ends the run with 3', async (_name, code, message) => {
    const { garment, glbPath } = await convertingWith(code)
    const run = await garment('run')
    expect([run.code, existsSync(glbPath)]).toEqual([3, false])
    expect(run.stderr).toContain(message)
  })

  test('and hangs is stopped at its limit', async () => {
    const { configPath, env, glbPath } = await convertingWith('setInterval(() => {}, 1000)')
    const run = (limit) => runCli(['run', configPath], { env: { ...env, GARMENT_BLENDER_TIMEOUT_S: limit } })
    const { code, stderr } = await run('0.2')
    expect([code, existsSync(glbPath)]).toEqual([3, false])
    expect(stderr).toContain('Blender did not finish within 0.2 s')
    expect((await run('5 min')).stderr).toContain('a number of seconds')
  })
})
