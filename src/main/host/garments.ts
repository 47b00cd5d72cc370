import { garmentsApi } from '../../shared/api/garments'
import { InputError } from '../../shared/errors'
import { catalogOf } from './catalog/catalog'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { runQueueOf } from './runs/queue'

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

  async function changeFiles(action: 'duplicateConfig' | 'renameConfig', path: string, name: string): Promise<string> {
    const files = await import('../../engine/project/workspace/config-files')
    const made = await files[action]({ ...(await idleRef(path)), name })
    await catalog.refresh()
    return made
  }

  return {
    list: () => catalog.list(),
    status: async ({ configPath }) => catalog.status((await projectRef(host, configPath)).configPath),
    duplicate: ({ configPath, name }) => changeFiles('duplicateConfig', configPath, name),
    rename: ({ configPath, name }) => changeFiles('renameConfig', configPath, name),
    async trash({ configPath }) {
      const ref = await idleRef(configPath)
      await host.platform.trash(ref.configPath, ref.workspace)
      await catalog.refresh()
    },
  }
})
