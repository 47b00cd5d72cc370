import { requireImporter } from '../../adapters/godot/import-assets'
import { requireAssets, resPath } from '../../adapters/godot/project'
import type { Stage } from '../../project/work/step-context'

/** Checks that the GLBs and an importer exist. G7 does the import itself, since that is the only way to check it. */
export const run: Stage = async (context) => {
  context.log('info', `Importing with ${await requireImporter(context)}.`)
  if (requireAssets(context).some(({ path }) => !resPath(context.gameDir, path)))
    context.log('warn', 'export.out_dir is outside the game, where Godot does not look.')
}
