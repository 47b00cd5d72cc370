import { catalogOf } from '../catalog/catalog'
import type { Host } from '../core/host'
import { runQueueOf } from './queue'

/**
 * If automatic reruns are on, runs light QC on each garment that a change has left out of date. It waits for the queue
 * and then checks again, since the save before a deep run is a change too, and a light run must not replace that run's
 * result.
 */
export function startAutoRerun(host: Host): void {
  const [catalog, queue] = [catalogOf(host), runQueueOf(host)]

  async function rerun(changed: string[]): Promise<void> {
    if (!(await host.settings()).autoRerun) return
    await queue.idle()
    const due = (await catalog.list()).filter(
      ({ configPath, state }) =>
        changed.includes(configPath) && ['stale', 'partial', 'never-run'].includes(state) && !queue.has(configPath),
    )
    const { workspace } = host
    await queue.add(due.map(({ configPath }) => ({ configPath, workspace, qc: 'light', trigger: 'watcher' })))
  }

  catalog.on('inputsChanged', (configPaths) => void rerun(configPaths).catch(console.warn))
}
