/** The built-in drape, as a whole `garment run --to drape`: start-up, draft, simulation, snapshot and files. */
import { BODY, medianCli, type Row, seconds, type TimedRun, writeConfig } from './harness'

/** The dress has 10,000 triangles at this particle distance. */
const PARTICLE_MM = 16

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
