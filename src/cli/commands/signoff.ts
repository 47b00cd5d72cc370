import { type Command, InvalidArgumentError, Option } from 'commander'
import { WAIVER_IDS } from '../../shared/signoff'
import { interruptSignal } from '../interrupt'
import { gameOption, oneOf, workspaceOption } from '../options'
import { chooseGarments } from '../run-many'
import type { SigningOptions, WaiverOption } from '../signoff'

interface SignoffOptions extends SigningOptions {
  set?: string
  all?: boolean
  check?: boolean
  restore?: boolean
  game?: string
  workspace?: string
}

const SIGNING = ['by', 'note', 'waive', 'force']
const EXAMPLES = `
Examples:
  garment signoff configs/skirt.json
  garment signoff configs/skirt.json --waive "g5=The knee shows only in Dance, which this NPC never plays"
  garment signoff --set Kapahaka
  garment signoff --all --check`

export function register(program: Command): void {
  program
    .command('signoff')
    .description('run deep QC and record a sign-off in signoffs/<name>.json, or verify one')
    .argument('[config...]', 'the garments: all are signed off, or none')
    .option('--set <name>', 'every garment with this export.set')
    .option('--all', 'every garment of the workspace outside configs/tests/')
    .option('--by <name>', 'who signs (default: your user name)')
    .option('--note <text>', 'a remark for the record')
    .option(
      '--waive <[garment:]gate=reason>',
      'accept a failing gate, or a warning that needs a waiver; repeat it for several',
      parseWaiver,
    )
    .option('--force', 'ignore the cache')
    .addOption(new Option('--check', 'run nothing: exit 0 if the sign-off holds, 2 if not').conflicts(SIGNING))
    .addOption(new Option('--restore', 'put the last signed-off GLBs back').conflicts([...SIGNING, 'check']))
    .addOption(gameOption())
    .addOption(workspaceOption())
    .option('--json', 'print events as JSON, one to a line')
    .addHelpText('after', EXAMPLES)
    .action(async (configPaths: string[], options: SignoffOptions, command: Command) => {
      const { set, all, check, restore, workspace, game: gameDir, json } = options
      if ([configPaths.length, set, all].filter(Boolean).length !== 1)
        command.error('error: give one of config files, --set and --all')
      const [garments, { checkSignoffs, restoreAll, runAndSign }] = await Promise.all([
        chooseGarments({ configPaths, set, workspace, gameDir }),
        import('../signoff'),
      ])
      if (check) process.exitCode = await checkSignoffs(garments, json)
      else if (restore) process.exitCode = await restoreAll(garments, json)
      else process.exitCode = await runAndSign(garments, options, interruptSignal())
    })
}

function parseWaiver(text: string, earlier: WaiverOption[] = []): WaiverOption[] {
  const [, garment, gate, reason] = /^(?:([^=]+):)?(\w+)=(.*\S.*)$/s.exec(text) ?? []
  if (!reason) throw new InvalidArgumentError('Give the gate and a reason, such as "g5=Hidden by the cloak".')
  return [...earlier, { garment, gate: oneOf(WAIVER_IDS)(gate), reason }]
}
