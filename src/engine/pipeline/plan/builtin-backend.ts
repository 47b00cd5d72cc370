import { checkpointHash, loadCheckpoint } from '../checkpoints/checkpoints'
import type { Backend } from './backend'

export const builtinBackend: Backend = {
  runsScripts: false,
  step: (_id, builtin) => builtin,
  async readResult(context, stage, record) {
    if (record) return loadCheckpoint(context.workDir, stage, record)
    // `garment gate` may be pointed at a folder that other tools filled.
    return (await import('../../adapters/blender/work-checkpoint')).readWorkBlend(context, stage)
  },
  resultVersion: (_workDir, records, stage) => checkpointHash(stage, records[stage]) ?? '',
  blendFile: () => undefined,
  async readHandEdit(context, stage, path) {
    const [{ readBlendCheckpoint }, { rig }, before] = await Promise.all([
      import('../../adapters/blender/read-checkpoint'),
      context.body(),
      context.checkpoint(stage === 'fit' ? 'prepare' : 'bake'),
    ])
    const warn = (message: string): void => context.log('warn', message)
    return readBlendCheckpoint(
      { warn, path, parts: context.config.parts, rig, isSkinned: stage === 'skin', before },
      context,
    )
  },
}
