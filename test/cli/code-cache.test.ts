import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { runCli } from '../helpers/cli'
import { copyOfSample } from '../helpers/sample'
import { tempFolder } from '../helpers/temp-folder'

it('keeps bytecode between commands, and gives the same file with it whole, damaged or impossible to keep', async () => {
  const { workspace, config } = await copyOfSample()
  const exported = async (userData) => {
    const run = await runCli(['run', config('skirt'), '--force'], {
      cwd: workspace,
      env: { GARMENT_USER_DATA: userData },
    })
    expect([run.code, run.stderr]).toEqual([0, ''])
    const folder = join(workspace, 'work', 'skirt', 'export')
    return readFileSync(join(folder, readdirSync(folder)[0])).toString('base64')
  }
  const userData = tempFolder()
  const first = await exported(userData)
  const folder = join(userData, 'cache', 'code')
  const kept = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('run-mesh-')),
  )
  const written = statSync(kept).mtimeMs
  expect(await exported(userData)).toBe(first)
  expect(statSync(kept).mtimeMs).toBe(written)

  const damaged = readFileSync(kept).fill(0, 5000, 6000)
  writeFileSync(kept, damaged)
  expect(await exported(userData)).toBe(first)
  expect(readFileSync(kept).equals(damaged)).toBe(false)

  const blocked = tempFolder()
  writeFileSync(join(blocked, 'cache'), '')
  expect(await exported(blocked)).toBe(first)
})
