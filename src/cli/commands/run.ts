import { resolve } from 'node:path'
import { type Command, InvalidArgumentError } from 'commander'
import type { RunRequest } from '../../shared/events'
import { STAGES } from '../../shared/reports'
import { dryRunImport, runIntoGame } from '../game-runs'
import { interruptSignal } from '../interrupt'
import { gameOption, oneOf, wholeNumber, workspaceOption } from '../options'
import { chooseGarments, shardOf, worstExitCode } from '../run-many'

interface Shard {
  index: number
  count: number
}

interface RunOptions
  extends Pick<RunRequest, 'from' | 'to' | 'qc' | 'gateStop' | 'force' | 'blender' | 'blessBaseline' | 'workspace'> {
  all?: boolean
  set?: string
  dryRun?: boolean
  shard?: Shard
  jobs?: number
  junit?: string
  game?: string
  json?: boolean
  verbose?: boolean
}

const MORE_HELP = `
Stages, with the gate that follows each:
  pattern  draft, drape (G1), publish
  mesh     census (G2), prepare, fit (G3), reduce (budget), bake (likeness), skin (G5), export (lods)
  game     register (G8), import (G7), verify (G6)

Examples:
  garment run configs/skirt.json
  garment run configs/skirt.json --qc deep
  garment run configs/skirt.json --from skin --force
  garment run --set Kapahaka --to verify
  garment run --all --qc deep --shard 2/4 --junit qc.xml`

export function register(program: Command): void {
  const command = program
    .command('run')
    .description('run garments through their stages and gates, reusing what has not changed')
    .argument('[config...]', "the garments' config files")
    .option('--from <stage>', 'the first stage (default: census, or draft for a pattern)', oneOf(STAGES))
    .option('--to <stage>', 'the last stage (default: export)', oneOf(STAGES))
    .option(
      '--qc <mode>',
      "light or deep: how hard the gates look (default: the config's, else light)",
      oneOf(['light', 'deep']),
    )
    .option('--gate-stop', 'stop at a failed gate (the default in deep QC)')
    .option('--no-gate-stop', 'go on past a failed gate (the default in light QC)')
    .option('--force', 'ignore the cache')
    .option('--all', 'run every garment of the workspace outside configs/tests/')
    .option('--set <name>', 'run every garment with this export.set')
    .option('--shard <i/n>', 'run only the i-th of n equal shares of the garments', parseShard)
    .option('--jobs <n>', 'garments to run at once (default: one for each core)', wholeNumber(1))
    .option('--junit <file>', 'write a JUnit report')
    .option('--bless-baseline', "keep verify's frames as the baseline (or set GARMENT_BLESS=1)")
    .option('--dry-run', "have import show what it would delete from Godot's cache, and stop there")
    .option('--blender <path>', "Blender's executable (default: BLENDER, or found)")
    .addOption(gameOption())
    .addOption(workspaceOption())
    .option('--verbose', 'print every log line as it comes')
    .option('--json', 'print events as JSON, one to a line')
    .addHelpText('after', MORE_HELP)
  // Both flags set one value, so commander's own check for conflicts cannot tell them apart.
  const stopFlags = new Set<string>()
  for (const flag of ['gate-stop', 'no-gate-stop']) command.on(`option:${flag}`, () => stopFlags.add(flag))
  command.action(async (configs: string[], options: RunOptions) => {
    if (stopFlags.size > 1) command.error('error: --gate-stop and --no-gate-stop cannot be used together')
    if (configs.length > 0 === Boolean(options.all || options.set))
      command.error('error: give either config files or --all or --set')
    await run(configs, options)
  })
}

function parseShard(text: string): Shard {
  const [index, count] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [0, 0]
  if (index < 1 || index > count) throw new InvalidArgumentError('Write it as i/n with i from 1 to n, such as 2/4.')
  return { index, count }
}

async function run(configPaths: string[], options: RunOptions): Promise<void> {
  const { all, set, dryRun, shard, jobs, junit, game: gameDir, json, verbose, ...shared } = options
  const signal = interruptSignal()
  const garments = await chooseGarments({ configPaths, workspace: shared.workspace, gameDir, set }, signal)
  const share = shard ? shardOf(garments, shard.index, shard.count) : garments
  if (share.length === 0 && !json) console.log('This shard has no garments.')
  // GARMENT_BLESS is read by this command alone, so that the app and sign-off never bless frames that nobody has seen.
  const blessBaseline = shared.blessBaseline || process.env.GARMENT_BLESS?.trim() === '1'
  const runs = share.map((garment) => ({ ...shared, ...garment, blessBaseline }))
  if (dryRun) {
    process.exitCode = await dryRunImport(runs, shared, { signal, jobs, json, verbose })
    return
  }
  const results = await runIntoGame(runs, { signal, jobs, json, verbose })
  process.exitCode = worstExitCode(results)
  if (!junit) return
  const [{ junitReport }, { writeAtomic }] = await Promise.all([
    import('../junit'),
    import('../../engine/io/files/atomic'),
  ])
  await writeAtomic(resolve(junit), junitReport(results))
}
