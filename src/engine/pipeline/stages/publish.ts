import { join } from 'node:path'
import { backendOf, isOurForm } from '../../../shared/config/md'
import { readSource } from '../../adapters/sources/read-source'
import { portablePath } from '../../io/files/portable-path'
import {
  DRAPE_FOLDER,
  DRAPE_SNAPSHOT,
  DRAPE_STEM,
  drapesDir,
  PUBLISHED_FILE,
  writePublished,
} from '../../project/work/published'
import type { Stage, StepContext } from '../../project/work/step-context'
import { publishMesh } from '../steps/publish-mesh'

/** Keeps the drape as a numbered version, and notes it for census. */
export const run: Stage = async (context) => {
  const { config, workDir, workspace } = context
  const made =
    backendOf(config.md) === 'md'
      ? await (await import('../steps/md-stage')).runInMd(context, 'publish')
      : { mesh: join(workDir, DRAPE_FOLDER, `${DRAPE_STEM}.obj`), snapshot: join(workDir, DRAPE_SNAPSHOT) }
  if (!made.mesh) return
  // A studio's own script numbers its meshes itself.
  const mesh = isOurForm(config.md) ? await keep(context, made.mesh, made.snapshot) : made.mesh
  context.dependOn(mesh)
  await writePublished(drapesDir(context), mesh)
  context.dependOn(join(drapesDir(context), PUBLISHED_FILE))
  context.record('published', portablePath(workspace, mesh))
  context.log('info', `Published ${portablePath(workspace, mesh)}.`)
  if (config.source) context.log('warn', 'Census reads "source", not the published mesh. Remove "source" to use it.')
}

async function keep(context: StepContext, path: string, snapshot?: string): Promise<string> {
  const mesh = await readSource(path, { dependOn: () => {}, note: (message) => context.log('warn', message) })
  return publishMesh(context, mesh, snapshot)
}
