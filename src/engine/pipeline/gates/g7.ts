import { importAssets } from '../../adapters/godot/import-assets'
import { keepArtifacts } from '../../adapters/godot/script-artifacts'
import type { Gate } from '../../project/work/step-context'

/** Has the game import the GLBs afresh, and checks that it did. */
export const check: Gate = async (context) => {
  const { pass, extra, files, ...found } = await importAssets(context)
  const artifacts = await keepArtifacts(context, 'g7', files)
  return { ...extra, gate: 'g7', pass, checked_at_stage: 'import', ...found, artifacts }
}
