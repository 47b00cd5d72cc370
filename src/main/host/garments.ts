import { garmentsApi } from '../../shared/api/garments'
import { InputError } from '../../shared/errors'
import { catalogOf } from './catalog/catalog'
import { editQueueOf } from './core/edit-queue'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { runQueueOf } from './runs/queue'

const garmentFiles = () => import('../../engine/services/config-editor/garment-files')

export default serve(garmentsApi, (host) => {
  const catalog = catalogOf(host)

  /** Resolves a garment that is not in the queue. One that is queued must keep its files until it has run. */
  async function idleRef(path: string): ReturnType<typeof projectRef> {
    const ref = await projectRef(host, path)
    if (!(await catalog.list()).some((garment) => garment.configPath === ref.configPath)) {
      throw new InputError({ file: path, message: "It is not one of this workspace's configs." })
    }
    if (runQueueOf(host).has(ref.configPath)) {
      throw new InputError({ file: path, message: 'It is being run.', fix: 'Wait for the run, or cancel it.' })
    }
    return ref
  }

  async function changeFiles(change: () => Promise<string>): Promise<string> {
    const made = await editQueueOf(host)(change)
    await catalog.refresh()
    return made
  }

  const copyWith =
    (copy: 'duplicateConfig' | 'createVariant') =>
    ({ configPath, name }: { configPath: string; name: string }): Promise<string> =>
      changeFiles(async () => {
        const files = await import('../../engine/project/workspace/config-files')
        return files[copy]({ ...(await idleRef(configPath)), name })
      })

  return {
    list: () => catalog.list(),
    status: async ({ configPath }) => catalog.status((await projectRef(host, configPath)).configPath),
    duplicate: copyWith('duplicateConfig'),
    variant: copyWith('createVariant'),
    rename: ({ configPath, name }) =>
      changeFiles(async () => (await garmentFiles()).renameGarment({ ...(await idleRef(configPath)), name })),
    trash: ({ configPath }) => changeFiles(async () => (await garmentFiles()).trashGarment(await idleRef(configPath))),
    async trashed() {
      const { listTrash, trashFolder } = await import('../../engine/project/workspace/trash')
      return { folder: trashFolder(host.workspace), garments: listTrash(host.workspace) }
    },
    restore: ({ id }) => changeFiles(async () => (await garmentFiles()).restoreGarment(host.workspace, id)),
  }
})
