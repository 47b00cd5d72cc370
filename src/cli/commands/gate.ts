import type { Command } from 'commander'
import { GATES, type GateId } from '../../shared/reports'
import { interruptSignal } from '../interrupt'
import { oneOf } from '../options'
import { printWarning } from '../print'
import { sharedWorker } from '../shared-worker'
import { giveVerdict } from '../verdict'

interface GateOptions {
  config: string
  work: string
  rest?: boolean
  json?: boolean
  builtin?: boolean
  blender?: string
  snapshot?: string
}

export function register(program: Command): void {
  program
    .command('gate')
    .description("run one gate on a work folder's results, and write qc/<id>.json there")
    .argument('<id>', GATES.join(', '), oneOf(GATES))
    .requiredOption('--config <resolved.json>', 'the resolved config, taken as it stands')
    .requiredOption('--work <dir>', "the garment's work folder")
    .option('--rest', 'with g5: check the fitted rest pose alone, which is G3')
    .option('--snapshot <image>', 'with g1: the picture to measure')
    .option('--builtin', "use the built-in gate on a studio's checkpoints, in place of its script")
    .option('--blender <path>', "Blender's executable, for .blend checkpoints (default: BLENDER, or found)")
    .option('--json', "print the gate's report as JSON")
    .addHelpText('after', '\nExample:\n  garment gate g5 --config work/skirt/resolved.json --work work/skirt')
    .action(async (id: GateId, { config, work, rest, json, ...options }: GateOptions, command: Command) => {
      if (rest && id !== 'g5' && id !== 'g3') command.error('error: --rest goes with g5 alone')
      if (options.snapshot && id !== 'g1') command.error('error: --snapshot goes with g1 alone')
      const request = { ...options, gate: rest ? 'g3' : id, resolvedPath: config, workDir: work }
      const hooks = { signal: interruptSignal(), emit: printWarning }
      giveVerdict(await sharedWorker().service('gate').runGate(request, hooks), json)
    })
}
