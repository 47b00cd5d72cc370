/** Rename, trash and restore as the app does them: what it keeps of each config follows the files. */
import { renameConfig, repointed } from '../../project/workspace/config-files'
import { applyRewrites, draftOf, moveKept, rewriteKept } from '../../project/workspace/kept'
import { listConfigs } from '../../project/workspace/list-configs'
import { type PartRename, rewritesForRename } from '../../project/workspace/rename-part'
import { restoreConfig, trashConfig } from '../../project/workspace/trash'

interface Garment {
  configPath: string
  workspace: string
}

/** Returns the config's new path. */
export async function renameGarment(request: Garment & { name: string }): Promise<string> {
  const { configPath: from, workspace } = request
  const to = await renameConfig(request)
  await moveKept(from, to)
  for (const path of await listConfigs(workspace))
    await rewriteKept(path, (text) => repointed({ path, text }, workspace, { from, to }))
  return to
}

/** Renames a part in a config and in all that extend it, and in their drafts. */
export async function renamePart(request: Garment & PartRename): Promise<void> {
  await applyRewrites(await rewritesForRename({ ...request, draftOf }, request))
}

/** Returns the garment's id in the trash. */
export async function trashGarment({ workspace, configPath }: Garment): Promise<string> {
  const { id, from, to } = await trashConfig(workspace, configPath)
  await moveKept(from, to)
  return id
}

/** Returns the path of the restored config. */
export async function restoreGarment(workspace: string, id: string): Promise<string> {
  const { from, to } = await restoreConfig(workspace, id)
  await moveKept(from, to)
  return to
}
