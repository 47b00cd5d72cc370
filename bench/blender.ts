/** Our own share of the steps that call Blender: their time, less the time for which its process was running. */
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findBlender } from '../src/engine/adapters/discovery/find-tools'
import { describeProblem } from '../src/shared/errors'
import type { RunEvent, RunRequest, StepId } from '../src/shared/events'
import { EngineWorker } from '../src/worker/engine-worker'

interface Row {
  work: string
  measured: string
  target: string
}

const TARGET = '100 ms'

/** The second of two runs, so that the worker is warm, as it is in the app. */
async function overheads(worker: EngineWorker, request: RunRequest): Promise<Map<StepId, number>> {
  await worker.run({ ...request, gateStop: false })
  const inBlender = new Map<StepId, number>()
  let [running, sinceMs] = [0, 0]
  const emit = (event: RunEvent): void => {
    if (event.type !== 'log' || !event.step) return
    if (event.message.startsWith('Running [') && running++ === 0) sinceMs = event.ms
    if (event.message.endsWith(' has ended.') && --running === 0)
      inBlender.set(event.step, (inBlender.get(event.step) ?? 0) + event.ms - sinceMs)
  }
  const { steps, problem } = await worker.run({ ...request, gateStop: false, force: true }, { emit })
  if (problem) throw new Error(describeProblem(problem))
  const called = steps.filter(({ id }) => inBlender.get(id))
  return new Map(called.map(({ id, ms = 0 }) => [id, ms - (inBlender.get(id) ?? 0)]))
}

/**
 * `workspace` is a copy of the real data, with the config `skirt`; `scripts` is a folder of a studio's scripts.
 * It needs a build. No rows without Blender.
 */
export async function benchBlender(workspace: string, scripts: string): Promise<Row[]> {
  if (!(await findBlender())) return []
  const folder = mkdtempSync(join(tmpdir(), 'garment-bench-'))
  const worker = new EngineWorker()
  const variant = (name: string, keys: object): string => {
    const path = join(folder, 'configs', `${name}.json`)
    writeFileSync(path, JSON.stringify({ extends: 'skirt.json', name, export: { set: name }, ...keys }))
    return path
  }
  try {
    for (const name of ['configs', 'draped', 'bodies', 'anim'])
      cpSync(join(workspace, name), join(folder, name), { recursive: true })
    cpSync(scripts, folder, { recursive: true })
    const studio = await overheads(worker, { configPath: variant('studio', { engine: 'studio' }) })
    return [...studio].map(([id, ms]) => ({
      work: `Studio ${id}, less Blender`,
      measured: `${ms} ms`,
      target: TARGET,
    }))
  } finally {
    await worker.close()
    rmSync(folder, { recursive: true, force: true })
  }
}
