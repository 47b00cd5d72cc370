import { resolve } from 'node:path'
import type { Command } from 'commander'
import { type Character, HUMAN_BONES } from '../../shared/character'
import { placementText, SOURCE_WORDS } from '../../shared/character-text'
import { counted } from '../../shared/counted'
import { workspaceOption } from '../options'
import { plain, printJson, terminal } from '../print'

export function register(program: Command): void {
  program
    .command('character')
    .description("show a body's units, facing, humanoid bones, skin and sliders")
    .argument('<file>', 'a body, or a garment config, whose corrections are then applied to its body')
    .addOption(workspaceOption())
    .option('--json', 'print it as JSON')
    .addHelpText('after', '\nExample:\n  garment character bodies/avatar.vrm')
    .action(async (file: string, { workspace, json }: { workspace?: string; json?: boolean }) => {
      const { loadBodyOf } = await import('../../engine/adapters/sources/body-cache')
      const { resolveConfig } = await import('../../engine/project/config/resolve')
      const config = /\.jsonc?$/i.test(file)
        ? (await resolveConfig({ configPath: file, workspace })).config
        : { body: resolve(file) }
      const character = (await loadBodyOf(config)).body.character as Character
      if (json) printJson(character)
      else for (const line of describe(character)) terminal.line(plain(line))
    })
}

function describe(character: Character): string[] {
  const { bones, surfaces, sliders } = character
  const width = Math.max(...[...Object.values(bones), ...surfaces].map(({ name }) => name.length)) + 2
  return [
    `The body is ${placementText(character)}.`,
    'Bones',
    ...HUMAN_BONES.map((bone) => {
      const found = bones[bone]
      return `  ${bone.padEnd(15)}${found ? `${found.name.padEnd(width)}from ${SOURCE_WORDS[found.source]}` : 'not found'}`
    }),
    'Meshes',
    ...surfaces.map(({ name, isSkin, triangles, reason }) => {
      const facts = [counted(triangles, 'triangle'), reason].filter(Boolean).join('; ')
      return `  ${(isSkin ? 'skin' : 'not skin').padEnd(15)}${name.padEnd(width)}${facts}`
    }),
    `Sliders: ${sliders.join(', ') || 'none'}`,
    'Correct any of this in the "character" block of a config.',
  ]
}
