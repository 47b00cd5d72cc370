import { type Command, Option } from 'commander'

interface Options {
  qc?: 'light' | 'deep'
  workspace?: string
  game?: string
}

export function register(program: Command): void {
  program
    .command('resolve')
    .description("Print a config's resolved.json: parents merged, paths absolute, QC mode applied. Writes nothing.")
    .argument('<config>', 'a garment config')
    .addOption(new Option('--qc <mode>', "QC mode (default: the config's, else light)").choices(['light', 'deep']))
    .option('--workspace <folder>', 'the folder that relative paths start from')
    .option('--game <folder>', "the game's repo")
    .action(async (configPath: string, { qc, workspace, game }: Options) => {
      const { previewResolved } = await import('../../engine/config/resolve')
      const { text, warnings } = await previewResolved({ configPath, qc, workspace, gameDir: game })
      for (const warning of warnings) console.error(`warning: ${warning}`)
      process.stdout.write(text)
    })
}
