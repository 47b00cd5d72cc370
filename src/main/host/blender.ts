import { dirname } from 'node:path'
import { resolveConfig } from '../../engine/project/config/resolve'
import type { BlenderRequest } from '../../engine/services/blender/open-in-blender'
import { checkpointStates, openInBlender } from '../../engine/services/blender/open-in-blender'
import { blenderApi } from '../../shared/api/blender'
import { catalogOf } from './catalog/catalog'
import { type Host, serve } from './core/host'
import { projectRef } from './core/project'
import { runQueueOf, runWorker } from './runs/queue'

export default serve(blenderApi, (host) => {
  const [catalog, queue] = [catalogOf(host), runQueueOf(host)]
  host.on('files', (paths) => void checkSavedEdits(host, paths).catch(console.warn))

  async function call(request: BlenderRequest): Promise<string | undefined> {
    try {
      return await runWorker(host).service('blender').actOnCheckpoint(request)
    } finally {
      await catalog.refresh([request.configPath], [request.configPath])
    }
  }

  return {
    checkpoints: async ({ configPath }) => checkpointStates(await resolveConfig(await projectRef(host, configPath))),
    async open({ configPath, stage }) {
      const request = { ...(await projectRef(host, configPath)), stage, action: 'open' } as const
      return openInBlender(request, { call, run: async (run) => (await queue.add([run]))[0] })
    },
    async choose({ configPath, stage, choice }) {
      await call({ ...(await projectRef(host, configPath)), stage, action: choice })
    },
  }
})

/** Checks a garment at once when its hand edits are saved in Blender, even if automatic reruns are off. */
async function checkSavedEdits(host: Host, paths: string[]): Promise<void> {
  const folders = new Set(paths.filter((path) => path.endsWith('.blend')).map((path) => dirname(path)))
  if (folders.size === 0) return
  const [catalog, queue] = [catalogOf(host), runQueueOf(host)]
  await queue.idle()
  for (const { configPath } of await catalog.list()) {
    const { workDir } = await catalog.status(configPath)
    if (!workDir || !folders.has(workDir)) continue
    const garment = { configPath, workspace: host.workspace }
    const states = await checkpointStates(await resolveConfig(garment))
    const isEdited = states.some(({ path, edits }) => path && paths.includes(path) && edits !== 'none')
    if (isEdited && !queue.has(configPath)) await queue.add([{ ...garment, qc: 'light', trigger: 'watcher' }])
  }
}
