import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { describeProblem, toProblem } from '../shared/errors'
import { EXIT } from '../shared/events'

const commands = import.meta.glob<{ register(program: Command): void }>('./commands/*.ts')

const EXIT_CODES = `
Exit codes:
  0    passed
  2    a gate failed
  3    bad input, or a check could not be made
  130  cancelled`

/** Runs one command line. A command sets `process.exitCode`, or throws for exit 3. */
export async function runProgram(given: string[]): Promise<void> {
  // A studio's garment.py takes this flag, and `garment run` stands in for that script.
  const args = /^(run )?--selftest$/.test(given.join(' ')) ? ['selftest'] : given
  const program = new Command('garment')
    .description('Takes a garment from a sewing pattern or a mesh to a checked, skinned GLB.')
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help for usage.')
    .addHelpText('after', EXIT_CODES)
  // Only the named command is loaded. The help, which lists every command, loads them all.
  const named = commands[`./commands/${args[0]}.ts`]
  for (const load of named ? [named] : Object.values(commands)) (await load()).register(program)
  // A reader that has seen enough, such as `head`, must not break off the run.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  try {
    await program.parseAsync(args, { from: 'user' })
  } catch (error) {
    process.exitCode = report(error, args.includes('--json'))
  }
}

function report(error: unknown, asJson: boolean): number {
  const isUsage = error instanceof CommanderError
  if (isUsage && error.exitCode === 0) return EXIT.pass
  if (error instanceof Error && error.name === 'AbortError') return EXIT.cancelled
  const problem = toProblem(error)
  if (asJson) console.log(JSON.stringify({ type: 'error', problem }))
  if (!isUsage) console.error(`error: ${describeProblem(problem)}`)
  return EXIT.error
}
