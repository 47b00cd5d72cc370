import type { Command } from 'commander'
import { EXIT } from '../../shared/events'
import { checksText, SHIPPED_WORDS } from '../../shared/shipped'
import { type GarmentStatus, STATE_WORDS } from '../../shared/status'
import { gameOption, workspaceOption } from '../options'
import { plain, printJson, shortPath, terminal } from '../print'
import { chooseGarments } from '../run-many'

interface StatusOptions {
  set?: string
  game?: string
  workspace?: string
  json?: boolean
}

export function register(program: Command): void {
  program
    .command('status')
    .description('say where garments stand, and what is in their output folders; it runs nothing')
    .argument('[config...]', 'the garments (default: all outside configs/tests/)')
    .option('--set <name>', 'every garment with this export.set')
    .addOption(gameOption())
    .addOption(workspaceOption())
    .option('--json', 'print JSON, a garment a line')
    .action(async (configPaths: string[], { set, game: gameDir, workspace, json }: StatusOptions) => {
      const { garmentStatus } = await import('../../engine/pipeline/status/garment-status')
      for (const garment of await chooseGarments({ configPaths, set, workspace, gameDir })) {
        const status = await garmentStatus(garment)
        if (json) printJson(status)
        else printStatus(status)
        if (status.state === 'broken') process.exitCode = EXIT.error
      }
    })
}

function printStatus({ name, state, detail, shipped }: GarmentStatus): void {
  terminal.line(plain(`${name}: ${STATE_WORDS[state]}. ${detail}`))
  for (const file of shipped?.files ?? []) {
    terminal.line(`  ${SHIPPED_WORDS[file.state].padEnd(16)}${shortPath(file.path)}`)
    if (file.state === 'missing') continue
    const facts = [checksText(file), file.isSigned && 'signed off', file.run && `run ${file.run.id}`]
    terminal.line(plain(`${' '.repeat(18)}${facts.filter(Boolean).join('; ')}`))
  }
}
