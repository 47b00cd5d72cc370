import type { Command } from 'commander'
import { counted } from '../../shared/counted'
import { addonAdvice } from '../../shared/game'
import { plain, printJson, shortPath, terminal } from '../print'

export function register(program: Command): void {
  program
    .command('godot')
    .description('set up a Godot project')
    .command('install')
    .description('write the add-on that drives garments into addons/garment_studio/, or update it')
    .argument('<game>', "the folder that holds the game's project.godot")
    .option('--json', 'print the outcome as JSON')
    .action(install)
}

async function install(game: string, { json }: { json?: boolean }): Promise<void> {
  const installation = await (await import('../../engine/adapters/godot/addon')).installAddon(game)
  if (json) return printJson(installation)
  const { folder, version, written, kept, oldGodot } = installation
  const lines = [
    written > 0
      ? `Wrote ${counted(written, 'file')} of the add-on ${version} to ${shortPath(folder)}`
      : `The add-on ${version} in ${shortPath(folder)} is up to date.`,
    ...kept.map((copy) => `A replaced file is kept as ${shortPath(copy)}`),
    addonAdvice(installation),
    ...(oldGodot ? [`The game is on Godot ${oldGodot}, and the add-on needs 4.4 or later.`] : []),
  ]
  for (const line of lines) terminal.line(plain(line))
}
