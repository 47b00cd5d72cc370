import type { Command } from 'commander'
import { EXIT } from '../../shared/events'

export function register(program: Command): void {
  program
    .command('selftest')
    .description('check how configs are resolved on this machine (also: garment --selftest)')
    .action(async () => {
      const results = await (await import('../../engine/services/selftest/selftest')).selftest()
      for (const { rule, failure } of results) console.log(failure ? `FAIL  ${rule}: ${failure}` : `ok    ${rule}.`)
      process.exitCode = results.some(({ failure }) => failure) ? EXIT.gateFailed : EXIT.pass
    })
}
