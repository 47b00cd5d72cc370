import { join } from 'node:path'
import type { Command } from 'commander'
import { printJson, shortPath } from '../print'

interface Options {
  body: string
  anim?: string[]
  name?: string
  fromBody?: string
  refit: boolean
  workspace?: string
  json?: boolean
}

export function register(program: Command): void {
  program
    .command('new')
    .description('write a first config for a mesh, with its units, parts and checks worked out')
    .argument('<mesh>', 'a garment as OBJ, glTF or GLB')
    .requiredOption('--body <file>', 'the skinned character that wears it')
    .option(
      '--anim <pack>',
      'a GLB or FBX of clips, or a folder of them; repeat it for several (default: the packs in anim/ that suit the body)',
      (pack: string, packs: string[] = []) => [...packs, pack],
    )
    .option('--from-body <file>', 'the body that it was made for (default: worked out, if it does not fit)')
    .option('--no-refit', 'leave its shape alone even if it does not fit the body')
    .option('--name <name>', "the garment's name (default: the mesh's file name)")
    .option('--workspace <dir>', 'the folder that holds configs/ (default: the current one)')
    .option('--json', 'print the path, the config and the notes as JSON')
    .addHelpText('after', '\nExample:\n  garment new draped/skirt.obj --body bodies/female.glb')
    .action(writeNewConfig)
}

async function writeNewConfig(meshPath: string, options: Options): Promise<void> {
  const { proposeConfig } = await import('../../engine/services/propose/propose')
  const { findWorkspace } = await import('../../engine/project/config/workspace')
  const { createConfig } = await import('../../engine/project/workspace/config-files')
  const workspace = findWorkspace(join(process.cwd(), 'new.json'), options.workspace)
  const { body: bodyPath, anim: packs, fromBody, refit: mayRefit } = options
  const request = { meshPath, bodyPath, workspace, packs, name: options.name, fromBody, mayRefit }
  const { name, text, summary, notes } = await proposeConfig(request)
  const path = await createConfig({ workspace, name, text })
  const { readConfigFile } = await import('../../engine/project/config/chain')
  if (options.json) return printJson({ path, config: (await readConfigFile(path)).json, notes })
  const shown = shortPath(path)
  console.log(`Wrote ${shown}`)
  for (const line of summary) console.log(`  ${line}`)
  for (const note of notes) console.log(`note: ${note}`)
  console.log(`Next: garment run ${/\s/.test(shown) ? `"${shown}"` : shown} --qc deep`)
}
