import type { Gate } from '../pipeline/step'
import { importAssets } from '../tools/game/import-assets'
import { keepArtifacts } from '../tools/game/script-artifacts'

/** Has the game import the GLBs afresh, and checks that it did. */
export const check: Gate = async (context) => {
  const { pass, extra, files, ...found } = await importAssets(context)
  const artifacts = await keepArtifacts(context, 'g7', files)
  return { ...extra, gate: 'g7', pass, checked_at_stage: 'import', ...found, artifacts }
}
