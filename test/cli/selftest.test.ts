import { expect, it } from 'vitest'
import { runCli } from '../helpers/cli'

it.each([[['--selftest']], [['run', '--selftest']]])('checks the rules of config resolution for %j', async (args) => {
  const { code, stdout } = await runCli(args)
  expect([code, stdout.match(/^ok /gm).length]).toEqual([0, 11])
  expect(stdout).toContain('Relative paths start at the workspace.')
})
