import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { runsApi } from '../../shared/api/runs'
import { InputError } from '../../shared/errors'
import { catalogOf } from './catalog/catalog'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { records } from './core/workers'
import { startAutoRerun } from './runs/auto-rerun'
import { runQueueOf, runWorker } from './runs/queue'

/** The engine warms up once the window has drawn what it needs first. */
const WARM_UP_AFTER_MS = 1000

export default serve(runsApi, (host) => {
  const queue = runQueueOf(host)
  startAutoRerun(host)
  host.on('ready', () => {
    const timer = setTimeout(() => runWorker(host), WARM_UP_AFTER_MS)
    host.onClose(() => clearTimeout(timer))
  })

  async function workDirOf(configPath: string): Promise<string> {
    const { workDir, detail, problem } = await catalogOf(host).status((await projectRef(host, configPath)).configPath)
    if (workDir) return workDir
    throw new InputError(problem ?? { message: detail })
  }

  return {
    async start({ configPaths, ...options }) {
      const refs = await Promise.all(configPaths.map((path) => projectRef(host, path)))
      return queue.add(refs.map((ref) => ({ ...ref, ...options })))
    },
    cancel: () => queue.cancel(),
    queue: () => queue.state,
    async history({ configPath }) {
      const { workDir } = await catalogOf(host).status((await projectRef(host, configPath)).configPath)
      return workDir ? records(host).listRuns(workDir) : []
    },
    log: async ({ configPath, id }) => records(host).runLog({ workDir: await workDirOf(configPath), id }),
    compare: async ({ configPath, before, after }) =>
      records(host).compareRuns({ workDir: await workDirOf(configPath), before, after }),
    async openReport({ configPath, id }) {
      const folder = await records(host).runFolder({ workDir: await workDirOf(configPath), id })
      await host.platform.openLink(pathToFileURL(join(folder, 'report.html')).href)
    },
  }
})
