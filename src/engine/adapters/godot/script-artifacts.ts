/** The files that a game's script lists as its report's `artifacts`. */
import { readFileSync, statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import type { GateId } from '../../../shared/reports'
import { portablePath } from '../../io/files/portable-path'
import type { StepContext } from '../../project/work/step-context'

/** Some file systems keep times to two seconds. */
const CLOCK_SLACK_MS = 2000

/**
 * Finds the listed files that were written since `startMs`, each under the first folder that has it. An older file is
 * another run's.
 */
export function freshArtifacts(listed: unknown, folders: string[], startMs: number): string[] {
  const isFresh = (path: string): boolean => {
    try {
      const stats = statSync(path)
      return stats.isFile() && stats.mtimeMs >= startMs - CLOCK_SLACK_MS
    } catch {
      return false // What is listed need not be a path at all.
    }
  }
  const names = Array.isArray(listed) ? listed.filter((name) => typeof name === 'string') : []
  const places = (name: string): string[] => folders.map((folder) => resolve(folder, name.replaceAll('\\', '/')))
  return [...new Set(names.flatMap((name) => places(name).find(isFresh) ?? []))]
}

/**
 * Copies a script's artifacts under `qc/`, where a report's artifacts are looked for, and returns their paths there.
 */
export async function keepArtifacts(context: StepContext, gate: GateId, files: string[] = []): Promise<string[]> {
  const kept: string[] = []
  for (const [index, file] of files.entries()) {
    const own = portablePath(context.workDir, file)
    const path = own.startsWith('qc/') ? own : `qc/${gate}/script/${index}-${basename(file)}`
    await (path === own ? context.adopt(own) : context.write(path, readFileSync(file)))
    kept.push(path)
  }
  return kept
}
