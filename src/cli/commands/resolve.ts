import type { Command } from 'commander'
import { gameOption, oneOf, workspaceOption } from '../options'

interface Options {
  qc?: 'light' | 'deep'
  workspace?: string
  game?: string
}

export function register(program: Command): void {
  program
    .command('resolve')
    .description("print a config's resolved.json, with its parents merged and a QC mode applied")
    .argument('<config>', 'a garment config')
    .option('--qc <mode>', "light or deep (default: the config's, else light)", oneOf(['light', 'deep']))
    .addOption(workspaceOption())
    .addOption(gameOption())
    .action(async (configPath: string, { qc, workspace, game }: Options) => {
      const { previewResolved } = await import('../../engine/project/config/resolve')
      const { text, warnings } = await previewResolved({ configPath, qc, workspace, gameDir: game })
      for (const warning of warnings) console.error(`warning: ${warning}`)
      process.stdout.write(text)
    })
}
