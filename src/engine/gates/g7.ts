import type { Gate } from '../pipeline/step'
import { importAssets } from '../tools/game/import-assets'

/** Has the game import the GLBs afresh, and checks that it did. */
export const check: Gate = async (context) => {
  const { pass, ...found } = await importAssets(context)
  return { gate: 'g7', pass, checked_at_stage: 'import', ...found, artifacts: [] }
}
