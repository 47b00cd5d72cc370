/** `wear_over`: the configs of the garments that one is worn over. It reads the files as they are, with no QC mode. */
import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import type { Finding } from '../../../shared/config/finding'
import { portablePath } from '../../io/files/portable-path'
import { requireKnownHost } from '../../io/trust/reach'
import { type ConfigFile, mergeChain, readChain } from './chain'
import { absolutePath } from './paths'
import { findConfigsFolder, findWorkspace } from './workspace'

/** Where the entries point, whether or not anything is there. */
export function innerPaths(wearOver: unknown, configPath: string, workspace: string): string[] {
  const names = [wearOver].flat().filter((name) => typeof name === 'string')
  const paths = names.map((name) => resolve(absolutePath(name, findConfigsFolder(configPath, workspace))))
  for (const path of paths) requireKnownHost(configPath, path)
  return [...new Set(paths)]
}

/** A config that cannot be read has none here. Its own run says why. */
export async function innerPathsOf(configPath: string, workspace = findWorkspace(configPath)): Promise<string[]> {
  try {
    return innerPaths(mergeChain(await readChain(configPath, workspace)).wear_over, configPath, workspace)
  } catch {
    return []
  }
}

/** An entry that names no file, or a loop that leads back to this config. */
export async function wearOverFindings(chain: ConfigFile[], workspace: string): Promise<Finding[]> {
  const { path: configPath } = chain[0]
  const fault = (message: string, fix: string): Finding[] => [{ severity: 'error', path: ['wear_over'], message, fix }]
  const inner = innerPaths(mergeChain(chain).wear_over, configPath, workspace)
  const missing = inner.find((path) => !existsSync(path))
  if (missing) {
    const configs = findConfigsFolder(configPath, workspace)
    const fix = existsSync(`${missing}.json`) ? `Write "${portablePath(configs, missing)}.json".` : 'Check its name.'
    return fault(
      `There is no config at ${portablePath(workspace, missing)}.`,
      `The path is relative to ${basename(configs)}/. ${fix}`,
    )
  }
  const routes = new Map(inner.map((path) => [path, [configPath, path]]))
  for (const [path, route] of routes) {
    if (path.toLowerCase() === configPath.toLowerCase()) {
      const loop = route.map((step) => basename(step)).join(' → ')
      return fault(`These garments are worn over each other in a loop: ${loop}.`, 'Take one out of a "wear_over".')
    }
    for (const next of await innerPathsOf(path, workspace)) if (!routes.has(next)) routes.set(next, [...route, next])
  }
  return []
}

/** The runs with each after those that it is worn over, and otherwise as given. `after` lists those among them. */
export async function innerFirst<Run extends { configPath: string; workspace?: string }>(
  runs: Run[],
): Promise<{ run: Run; after: Run[] }[]> {
  const ordered: { run: Run; after: Run[] }[] = []
  const seen = new Set<Run>()
  const add = async (run: Run): Promise<void> => {
    if (seen.has(run)) return
    seen.add(run)
    const inner = runs.length > 1 ? await innerPathsOf(run.configPath, run.workspace) : []
    const under = runs.filter(({ configPath }) => inner.some((path) => path.toLowerCase() === configPath.toLowerCase()))
    for (const other of under) await add(other)
    // In a loop, the first to be met waits for nothing. Each then fails as its config is read.
    ordered.push({ run, after: under.filter((other) => ordered.some((earlier) => earlier.run === other)) })
  }
  for (const run of runs) await add(run)
  return ordered
}
