import { basename, dirname, join, resolve } from 'node:path'
import picomatch from 'picomatch/posix'
import { valueAt } from '../../../shared/config/json'
import { InputError, type Problem } from '../../../shared/errors'
import type { Job } from '../../core/threads/job'
import { namesIn } from '../../io/files/atomic'
import { portablePath } from '../../io/files/portable-path'
import { destinationKey, exportDestinations, sharedFileError } from '../../pipeline/shipped/claims'
import { extendedConfigs, isWholeGarment } from '../../pipeline/status/base-configs'
import { composeConfig } from '../../project/config/compose'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { innerFirst } from '../../project/config/wear-over'
import { isFolder, workspaceAround } from '../../project/config/workspace'
import { listConfigs } from '../../project/workspace/list-configs'

export interface BatchRequest {
  /** The configs to run. If empty, every garment of the workspace outside `configs/tests/` runs. */
  configPaths: string[]
  /** The workspace. By default it is each config's own or, when all garments run, the one around `cwd`. */
  workspace?: string
  cwd: string
  gameDir?: string
  /** Keeps only the garments of this `export.set`. */
  set?: string
}

export interface BatchEntry {
  configPath: string
  workspace?: string
  /** Why it must not run with the others. */
  clash?: Problem
  /** The configs among the others that it is worn over. They come before it, and must end before it starts. */
  after?: string[]
}

interface Candidate extends BatchEntry {
  resolution?: Resolution
}

/** Chooses the garments of a command that takes several, in an order that is the same on every machine. */
export const chooseBatch: Job<BatchRequest, BatchEntry[]> = async ({ configPaths, cwd, gameDir, set, ...request }) => {
  const all = configPaths.length === 0 ? workspaceAround(request.workspace ?? cwd, !request.workspace) : undefined
  const workspace = all ?? request.workspace
  const paths = all ? await listConfigs(all) : [...new Set(configPaths.flatMap((path) => expanded(resolve(cwd, path))))]
  const resolved: Candidate[] = []
  for (const configPath of paths) {
    // A config that does not resolve stays in the batch, where its own run reports why.
    const resolution = await resolveConfig({ configPath, workspace, gameDir }).catch(() => undefined)
    resolved.push({ configPath, workspace, resolution })
  }
  const garments = all ? await garmentsAmong(resolved, all) : resolved
  markClashes(garments)
  const chosen: Candidate[] = []
  for (const garment of garments) if (!set || (await mayBeInSet(garment, set))) chosen.push(garment)
  if (chosen.length > 0)
    return (await innerFirst(chosen)).map(({ run: { resolution: _resolution, ...entry }, after }) => ({
      ...entry,
      ...(after.length > 0 && { after: after.map(({ configPath }) => configPath) }),
    }))
  throw new InputError({
    file: join(workspace ?? cwd, 'configs'),
    message: set ? `No garment here has the set "${set}".` : 'There are no garments here.',
    fix: set ? "Check the configs' export.set." : 'Make one with garment new.',
  })
}

/**
 * Expands wildcards, which Windows' shells leave to the program. A pattern that matches nothing stays, and fails as a
 * file name.
 */
function expanded(path: string): string[] {
  const [folder, pattern] = [dirname(path), basename(path)]
  if (!pattern.includes('*')) return [path]
  const isMatch = picomatch(pattern, { nocase: true })
  const matches = namesIn(folder).filter((name) => isMatch(name) && !isFolder(join(folder, name)))
  return matches.length > 0 ? matches.map((name) => join(folder, name)) : [path]
}

/**
 * Whether a garment may belong to the set. One too broken to name its set counts, since the set might be incomplete
 * without it.
 */
async function mayBeInSet({ configPath, workspace }: Candidate, set: string): Promise<boolean> {
  const composed = await composeConfig({ configPath, workspace }).catch(() => undefined)
  return !composed || valueAt(composed.authored, ['export', 'set'])?.toString().toLowerCase() === set.toLowerCase()
}

async function garmentsAmong(candidates: Candidate[], workspace: string): Promise<Candidate[]> {
  const parents = await extendedConfigs(workspace)
  const nameOf = ({ configPath }: Candidate): string => portablePath(workspace, configPath)
  return candidates
    .filter((candidate) => !/^configs\/tests\//i.test(nameOf(candidate)))
    .filter(({ configPath, resolution }) => !parents.has(configPath) || (resolution && isWholeGarment(resolution)))
    .sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1))
}

/**
 * Marks garments that clash, before any run, because shards on separate machines would never see each other's files.
 */
function markClashes(candidates: Candidate[]): void {
  const writers = new Map<string, Candidate>()
  for (const candidate of candidates) {
    const { resolution, configPath } = candidate
    if (!resolution) continue
    for (const path of [resolution.workDir, ...exportDestinations(resolution)]) {
      const key = destinationKey('.', path)
      const other = writers.get(key) ?? candidate
      writers.set(key, other)
      if (other === candidate) continue
      candidate.clash ??= sharedFileError(configPath, other.configPath, path).problem
      other.clash ??= sharedFileError(other.configPath, configPath, path).problem
    }
  }
}
