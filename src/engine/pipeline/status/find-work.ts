import { join, resolve } from 'node:path'
import { namesIn } from '../../io/files/atomic'
import { readWorkState } from '../../project/work/work-state'

/** The work folder in which a config last ran. It is known even while the config cannot be read. */
export function lastWorkDir(workspace: string, configPath: string): string | undefined {
  const root = join(workspace, 'work')
  const folders = namesIn(root).flatMap((name) => {
    try {
      const { config, lastRun } = readWorkState(join(root, name))
      return config && lastRun && resolve(workspace, config) === configPath ? { name, id: lastRun.id } : []
    } catch {
      // An unreadable or newer state file is skipped here. Its own garment reports it.
      return []
    }
  })
  const [latest] = folders.sort((a, b) => b.id.localeCompare(a.id))
  return latest && join(root, latest.name)
}
