import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { runCli } from '../helpers/cli'

it('lists every command in docs/cli.md', async () => {
  const page = readFileSync(new URL('../../docs/cli.md', import.meta.url), 'utf8')
  const { stdout } = await runCli(['--help'])
  const commands = stdout.split(/^Commands:$/m)[1].match(/(?<=^ {2})[a-z][\w-]+/gm) ?? []
  expect(commands).toContain('run')
  expect(commands.filter((name) => name !== 'help' && !page.includes(`| \`garment ${name}`))).toEqual([])
})
