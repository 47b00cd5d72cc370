/** What the benchmarks share: their rows, a copy of the real data, and timed runs of the CLI and of the baseline. */
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { builtPath, packageRoot } from '../src/engine/package-paths'

export interface Row {
  work: string
  measured: string
  target: string
}

export const SHARED = join(packageRoot, '..', 'shared')
export const DRAPED = ['skirt', 'tshirt', 'dress', 'trousers']
export const CONFIGS = [...DRAPED, 'pleated_skirt']
export const BODY = 'bodies/Superhero_Female_FullBody.glb'
export const PACK = 'anim/UAL1_Standard_65bone.glb'

export const ms = (value: number): string => `${Math.round(value)} ms`
export const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`
export const figure = (value = 0): string => String(Number(value.toFixed(2)))
export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Copies contents alone, since the originals are read-only. */
export function copyFolder(from: string, to: string): void {
  mkdirSync(to, { recursive: true })
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    if (entry.isDirectory()) copyFolder(join(from, entry.name), join(to, entry.name))
    else writeFileSync(join(to, entry.name), readFileSync(join(from, entry.name)))
  }
}

/** Writes `configs/<name>.json`, with an output folder of its own, and returns its path. */
export function writeConfig(workspace: string, name: string, config: object): string {
  const path = join(workspace, 'configs', `${name}.json`)
  writeFileSync(
    path,
    JSON.stringify({ export: { set: name, gender: 'Female', out_dir: `out/${name}` }, ...config, name }),
  )
  return path
}

export interface TimedRun {
  ms: number
  peakMb: number
  stdout: string
  status: number
}

/** Runs `garment` as a whole process. Exit 3 throws unless `mayRefuse` is set. */
export function timeCli(workspace: string, args: string[], mayRefuse = false): TimedRun {
  const probe = join(workspace, 'peak-memory.cjs')
  writeFileSync(probe, "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))")
  const started = performance.now()
  const run = spawnSync(process.execPath, ['--require', probe, builtPath('main', 'cli.js'), ...args], {
    cwd: workspace,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  const elapsed = performance.now() - started
  const status = run.status ?? 3
  if (status !== 0 && status !== 2 && !mayRefuse)
    throw new Error(`garment ${args.join(' ')}\n${run.stdout}${run.stderr}`)
  return { ms: elapsed, peakMb: Number(/peak (\d+)\s*$/.exec(run.stderr)?.[1]) / 1024, stdout: run.stdout, status }
}

/** The run with the median time. */
export function medianCli(workspace: string, args: string[], rounds = 5): TimedRun {
  return Array.from({ length: rounds }, () => timeCli(workspace, args)).sort((a, b) => a.ms - b.ms)[rounds >> 1]
}

const baselineTimes = new Map<string, number[]>()

/** The Blender baseline's GLB for a config, and its median time over at least `rounds` runs. */
export function baselineOf(
  workspace: string,
  name: string,
  rounds = 1,
  flags: string[] = [],
): { ms: number; glb: string } {
  const folder = join(workspace, 'baseline', name + flags.join(''))
  const args = [join(SHARED, 'baseline', 'run.mjs'), join(workspace, 'configs', `${name}.json`), folder, ...flags]
  const times = baselineTimes.get(folder) ?? []
  while (times.length < rounds)
    times.push(JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })).total * 1000)
  baselineTimes.set(folder, times)
  return { ms: median(times), glb: onlyGlb(join(folder, 'out')) }
}

export function onlyGlb(folder: string): string {
  const [name] = readdirSync(folder).filter((file) => file.endsWith('.glb'))
  return join(folder, name)
}
