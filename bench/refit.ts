/** Garments of other avatars, from `garment new` to a GLB, with their poke measured at every frame. */
import { readFileSync } from 'node:fs'
import { join, parse } from 'node:path'
import type { PenetrationMetrics } from '../src/shared/reports'
import { BODY, onlyGlb, PACK, type Row, seconds, timeCli } from './harness'

export const GARMENTS = ['pleated_skirt', 'polo_shirt', 'hoodie', 'shorts', 'long_sweater_dress'].map(
  (name) => `garments/${name}.glb`,
)
const SIMULATED = ['skirt7271', 'dress-v7k-f14k', 'tshirt1900'].map((name) => `garments/diffcloth/${name}.obj`)
const MALE_BODY = BODY.replace('Female', 'Male')
const EVERY_FRAME = ['--anim', PACK, '--clips', 'Idle,Walk,Dance', '--frames', 'all', '--json']
const LIMITS = { triangles: 10_000, meanPoke: 2, ms: 20_000, peakMb: 1500 }

export async function benchRefit(workspace: string): Promise<Row[]> {
  const onto = (body: string, suffix: string, meshes: string[]): Row[] =>
    meshes.map((mesh) => refitRow(workspace, `${parse(mesh).name}_${suffix}`, mesh, body))
  const rows = [...onto(BODY, 'female', [...GARMENTS, ...SIMULATED]), ...onto(MALE_BODY, 'male', GARMENTS)]
  const finished = onlyGlb(join(workspace, 'out', 'polo_shirt_female'))
  const fox = timeCli(workspace, ['new', 'other-rigs/Fox/Fox.gltf', '--body', BODY], true)
  return [
    ...rows,
    refitRow(workspace, 'polo_shirt_female_to_male', finished, MALE_BODY),
    { work: 'the Fox', measured: fox.status === 3 ? 'refused' : 'accepted (missed)', target: 'refused' },
  ]
}

function refitRow(workspace: string, name: string, mesh: string, body: string): Row {
  const runs = [
    timeCli(workspace, ['new', mesh, '--body', body, '--name', name]),
    timeCli(workspace, ['run', `configs/${name}.json`, '--no-gate-stop']),
  ]
  const ms = runs[0].ms + runs[1].ms
  const peakMb = Math.max(...runs.map((run) => run.peakMb))
  const triangles = Number(/\.glb: (\d+) triangles/.exec(runs[1].stdout.replaceAll(',', ''))?.[1])
  const rest: PenetrationMetrics = JSON.parse(
    readFileSync(join(workspace, 'work', name, 'qc', 'g3.json'), 'utf8'),
  ).metrics
  const restPoke = rest.per_frame[0].poke_cm2
  const check = timeCli(workspace, ['check', onlyGlb(join(workspace, 'out', name)), '--body', body, ...EVERY_FRAME])
  const meanPoke: number = JSON.parse(check.stdout).metrics.mean_poke_cm2
  const isMet =
    triangles <= LIMITS.triangles &&
    restPoke === 0 &&
    meanPoke < LIMITS.meanPoke &&
    ms <= LIMITS.ms &&
    peakMb <= LIMITS.peakMb
  const figures = (...values: (string | number)[]): string =>
    `${values[0]} triangles, ${values[1]} cm² at rest, ${values[2]} cm² mean, ${values[3]}, ${values[4]} MB`
  return {
    work: name,
    measured: `${figures(triangles, restPoke.toFixed(2), meanPoke.toFixed(2), seconds(ms), Math.round(peakMb))}${isMet ? '' : ' (missed)'}`,
    target: figures(LIMITS.triangles, 0, LIMITS.meanPoke, seconds(LIMITS.ms), LIMITS.peakMb),
  }
}
