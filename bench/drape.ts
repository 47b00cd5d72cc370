/** The built-in drape, as a whole `garment run --to drape`: start-up, draft, simulation, snapshot and files. */
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { BODY, copyFolder, medianCli, type Row, seconds, type TimedRun, timeCli, writeConfig } from './harness'

/** The dress has 10,000 triangles at this particle distance. */
const PARTICLE_MM = 16
const PATTERNS = { count: 24, particleMm: 24 }

function drapeDress(workspace: string, particleMm: number, rounds: number): TimedRun & { triangles: number } {
  const md = { template: 'dress', particle_mm: particleMm }
  const config = writeConfig(workspace, 'drape', { body: BODY, md, parts: { Dress: { slot: 'Body' } } })
  const run = medianCli(workspace, ['run', config, '--to', 'drape', '--force'], rounds)
  return { ...run, triangles: Number(/([\d,]+) triangles draped/.exec(run.stdout)?.[1].replaceAll(',', '')) }
}

/** `workspace` is a writable copy of the real data. It needs a build. */
export async function benchDrape(workspace: string): Promise<Row[]> {
  const plain = drapeDress(workspace, PARTICLE_MM, 3)
  const dense = drapeDress(workspace, PARTICLE_MM / Math.sqrt(10), 1)
  const work = ({ triangles }: typeof plain): string => `Draping a dress of ${triangles.toLocaleString('en')} triangles`
  return [
    { work: work(plain), measured: `${seconds(plain.ms)}, ${Math.round(plain.peakMb)} MB`, target: '3 s, 300 MB' },
    {
      work: work(dense),
      measured: `${(dense.ms / plain.ms).toFixed(1)} times as long (${seconds(dense.ms)}, ${Math.round(dense.peakMb)} MB)`,
      target: '40 times',
    },
  ]
}

/** GARMENT_BENCH_PATTERNS names a folder with a folder for each GarmentCode pattern, of which the first 24 are draped. */
export async function benchPatterns(workspace: string): Promise<Row[]> {
  const [work, target] = ['GarmentCode patterns that drape', `${PATTERNS.count - 1} of ${PATTERNS.count}`]
  const folder = process.env.GARMENT_BENCH_PATTERNS
  if (!folder) return [{ work, measured: 'not measured: set GARMENT_BENCH_PATTERNS', target }]
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory())
  const names = entries
    .map(({ name }) => name)
    .sort()
    .slice(0, PATTERNS.count)
  const refused = names.filter((name) => {
    copyFolder(join(folder, name), join(workspace, 'patterns', name))
    const md = { pattern: `patterns/${name}/${name}_specification.json`, particle_mm: PATTERNS.particleMm }
    const config = writeConfig(workspace, name, { body: BODY, md, parts: { Cloth: { slot: 'Body' } } })
    return timeCli(workspace, ['run', config, '--to', 'drape'], true).status !== 0
  })
  const measured = [`${names.length - refused.length} of ${names.length}`, ...refused.map((name) => `not ${name}`)]
  return [{ work, measured: measured.join('; '), target }]
}
