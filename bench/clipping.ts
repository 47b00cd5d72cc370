/** Poke at every frame beside the baseline's, both measured by `garment check` on the exported GLBs. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { PenetrationMetrics } from '../src/shared/reports'
import { BODY, baselineOf, DRAPED, figure, onlyGlb, PACK, type Row, timeCli, writeConfig } from './harness'

const MALE_BODY = 'bodies/Superhero_Male_FullBody.glb'
const CLIPS = ['Idle', 'Walk', 'Dance']

/** Template garments that were in view when the repair's constants were chosen. */
const FOR_REPAIR = {
  mini_skirt: { body: BODY, md: { template: 'skirt', params: { length: 0.4, flare: 1.3 } } },
  long_dress: { body: BODY, md: { template: 'dress', params: { length: 0.85, flare: 1.9 } } },
  male_tshirt: { body: MALE_BODY, md: { template: 'tshirt' } },
  male_trousers: { body: MALE_BODY, md: { template: 'trousers' } },
}
/** Template garments that were in view only when the corrective shapes' constants were. */
const FOR_SHAPES = {
  full_skirt: { body: BODY, md: { template: 'skirt', params: { length: 0.55, flare: 2.3 } } },
  sleeved_dress: { body: BODY, md: { template: 'dress', params: { length: 0.5, flare: 1.5, sleeve: 0.3 } } },
  long_sleeves: { body: BODY, md: { template: 'tshirt', params: { length: 0.62, sleeve: 0.5 } } },
  male_shorts: { body: MALE_BODY, md: { template: 'trousers', params: { length: 0.5, flare: 1.4 } } },
  male_long_skirt: { body: MALE_BODY, md: { template: 'skirt', params: { length: 0.78, flare: 1.7 } } },
}
export const TEMPLATES = { ...FOR_REPAIR, ...FOR_SHAPES }

export async function benchClipping(workspace: string): Promise<Row[]> {
  for (const [name, pattern] of Object.entries(TEMPLATES)) drapeAsSource(workspace, name, pattern)
  return [...DRAPED, ...Object.keys(TEMPLATES)].flatMap((name) => clippingRows(workspace, name))
}

/** Drapes a pattern and writes a config that names the mesh, which the baseline can run too. */
export function drapeAsSource(workspace: string, name: string, pattern: { body: string }): void {
  const parts = { Cloth: { slot: 'Body', tris: 3000 } }
  timeCli(workspace, ['run', writeConfig(workspace, `draped_${name}`, { ...pattern, parts }), '--to', 'publish'])
  writeConfig(workspace, name, {
    body: pattern.body,
    source: `drapes/draped_${name}/draped_${name}_v001.obj`,
    align: { scale_z: 0.001 },
    parts,
    expect: { penetration: { max_verts: 0, depth_mm: 1, anim_pack: [PACK] } },
    qc: { pin: ['anim_pack'] },
  })
}

function clippingRows(workspace: string, name: string): Row[] {
  const config = JSON.parse(readFileSync(join(workspace, 'configs', `${name}.json`), 'utf8'))
  const measure = (glb: string, clips: string[]): PenetrationMetrics => {
    const args = [
      'check',
      glb,
      '--body',
      config.body,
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
