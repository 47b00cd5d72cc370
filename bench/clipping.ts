/** Poke at every frame beside the baseline's, both measured by `garment check` on the exported GLBs. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { PenetrationMetrics } from '../src/shared/reports'
import { BODY, baselineOf, DRAPED, onlyGlb, PACK, type Row, timeCli, writeConfig } from './harness'

const CLIPS = ['Idle', 'Walk', 'Dance']
const figure = (value: number): string => String(Number(value.toFixed(2)))

export async function benchClipping(workspace: string): Promise<Row[]> {
  return DRAPED.flatMap((name) => clippingRows(workspace, name))
}

function clippingRows(workspace: string, name: string): Row[] {
  const config = JSON.parse(readFileSync(join(workspace, 'configs', `${name}.json`), 'utf8'))
  const measure = (glb: string, clips: string[]): PenetrationMetrics => {
    const args = [
      'check',
      glb,
      '--body',
      config.body ?? BODY,
      '--anim',
      PACK,
      '--clips',
      clips.join(),
      '--frames',
      'all',
      '--json',
    ]
    return JSON.parse(timeCli(workspace, args).stdout).metrics
  }
  const repairedFor = (clips: string[]): string => {
    const variant = `${name}_${clips.length}_clips`
    timeCli(workspace, [
      'run',
      writeConfig(workspace, variant, { extends: `${name}.json`, skin: { repair_clips: clips } }),
    ])
    return onlyGlb(join(workspace, 'out', variant))
  }
  const [theirs, ours] = [baselineOf(workspace, name).glb, repairedFor(CLIPS)]
  const [base, own] = [measure(theirs, CLIPS), measure(ours, CLIPS)]
  const [baseJog, untrained, trained] = [theirs, ours, repairedFor([...CLIPS, 'Jog'])].map(
    (glb) => measure(glb, ['Jog']).mean_poke_cm2,
  )
  const row = (work: string, value: number, baseline: number, limit: number): Row => ({
    work: `${name}: ${work}`,
    measured: `${figure(value)} against ${figure(baseline)}${value > limit ? ' (missed)' : ''}`,
    target: figure(limit),
  })
  return [
    row('mean poke, cm²', own.mean_poke_cm2, base.mean_poke_cm2, Math.max(0.1, base.mean_poke_cm2 / 20)),
    row('worst frame, cm²', own.worst_poke_cm2, base.worst_poke_cm2, Math.max(1, base.worst_poke_cm2 / 10)),
    row('Jog, not repaired for', untrained, baseJog, baseJog),
    row('Jog, repaired for', trained, baseJog, baseJog / 5),
    row('stretch_p99', own.stretch_p99, base.stretch_p99, base.stretch_p99),
    row('stand_off_mm', own.stand_off_mm, base.stand_off_mm, base.stand_off_mm + 4),
  ]
}
