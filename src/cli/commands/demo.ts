import type { Command } from 'commander'
import { interruptSignal } from '../interrupt'
import { shortPath, terminal } from '../print'
import { runMany, worstExitCode } from '../run-many'

export function register(program: Command): void {
  program
    .command('demo')
    .description('write a sample workspace and take its T-shirt through deep QC')
    .argument('[folder]', 'a new or empty folder, or an earlier sample, whose changed files are kept', 'demo')
    .action(demo)
}

async function demo(folder: string): Promise<void> {
  const signal = interruptSignal()
  const { writeSampleWorkspace } = await import('../../engine/services/sample/write-sample')
  const { configs, changed } = await writeSampleWorkspace(folder)
  terminal.line(
    `The sample is in ${shortPath(folder) || '.'}: a mannequin, three clips and ${configs.length} garments.`,
  )
  for (const path of changed) terminal.line(`  kept your changes to ${shortPath(path)}`)
  terminal.line('')
  process.exitCode = worstExitCode(await runMany([{ configPath: configs[0], qc: 'deep' }], { signal }))
  if (signal.aborted) return
  // Someone who came here through npm has no `garment` on the PATH.
  const garment = process.env.npm_execpath ? 'npx garment' : 'garment'
  terminal.line('\nTo dress the mannequin, add her and her garments to the wardrobe:')
  terminal.line(`  ${garment} wardrobe sample\n  ${garment} wardrobe try-on --out looks`)
  terminal.line('\nTo see a fault caught, try the stiff skirt. A thigh comes through it as she walks:')
  terminal.line(`  ${garment} run "${shortPath(configs[configs.length - 1])}" --qc deep`)
}
