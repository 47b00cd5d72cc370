import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import type { BlenderRequest } from '../../engine/services/blender/open-in-blender'
import { EDIT_CHOICES, EDITABLE_STAGES, type EditableStage, type EditChoice } from '../../shared/blender'
import { EXIT } from '../../shared/events'
import { interruptSignal } from '../interrupt'
import { oneOf, workspaceOption } from '../options'
import { printWarning, shortPath, terminal } from '../print'
import { sharedWorker } from '../shared-worker'

interface BlenderOptions {
  stage: EditableStage
  writeOnly?: boolean
  edits?: EditChoice
  blender?: string
  workspace?: string
}

const MORE_HELP = `
Save in Blender, and the next garment run checks and exports your edits.

Examples:
  garment blender configs/skirt.json
  garment blender configs/skirt.json --stage fit
  garment blender configs/skirt.json --edits discard`

export function register(program: Command): void {
  const edits = new Option('--edits <choice>', 'open nothing, and keep or discard the saved edits')
  program
    .command('blender')
    .description('open a garment in Blender to edit its shape or weights by hand')
    .argument('<config>', "the garment's config file")
    .option('--stage <stage>', 'fit (the dense shape) or skin (the weights)', oneOf(EDITABLE_STAGES), 'skin')
    .option('--write-only', 'write the checkpoint without starting Blender')
    .addOption(edits.argParser(oneOf(EDIT_CHOICES)).conflicts('writeOnly'))
    .option('--blender <path>', "Blender's executable (default: BLENDER, or found)")
    .addOption(workspaceOption())
    .addHelpText('after', MORE_HELP)
    .action(act)
}

async function act(config: string, { writeOnly, edits, ...options }: BlenderOptions): Promise<void> {
  const hooks = { signal: interruptSignal(), emit: printWarning }
  const worker = sharedWorker()
  const call = (request: BlenderRequest): Promise<string | undefined> =>
    worker.service('blender').actOnCheckpoint(request, hooks)
  const garment = { ...options, configPath: resolve(config) }
  if (edits) {
    const copy = await call({ ...garment, action: edits })
    terminal.line(copy ? `The edits are set aside in ${shortPath(copy)}.` : 'The next run keeps the edits.')
    return
  }
  const { openInBlender } = await import('../../engine/services/blender/open-in-blender')
  const request = { ...garment, action: writeOnly ? 'write' : 'open' } as const
  const path = await openInBlender(request, { call, run: (run) => worker.run(run, hooks) })
  if (!path) process.exitCode = EXIT.cancelled
  else terminal.line(`${shortPath(path)}\nSave your edits there; the next garment run checks and exports them.`)
}
