/** Garments over garments on both bodies, and a top on a body with a slider, in every clip. */
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import type { PenetrationMetrics } from '../src/shared/reports'
import { type Row, SHARED, timeCli } from './harness'

/** The clips are sampled evenly, which keeps the section to a few minutes. */
const FRAMES_A_CLIP = 6

/** Inner garments come first. */
const GARMENTS: { name: string; source: string; over?: string }[] = [
  { name: 'shorts', source: 'garments/shorts.glb' },
  { name: 'polo', source: 'garments/polo_shirt.glb', over: 'shorts' },
  { name: 'trousers', source: 'draped/trousers.obj' },
  { name: 'tshirt', source: 'draped/tshirt.obj', over: 'trousers' },
  { name: 'hoodie', source: 'garments/hoodie.glb', over: 'tshirt' },
]

export async function benchOutfits(workspace: string): Promise<Row[]> {
  return [...['Female', 'Male'].flatMap((gender) => layerRows(workspace, gender)), ...sliderRows(workspace)]
}

/** Runs the config that `garment new` writes, less its textures and pictures, and gives G5's figures for every clip. */
function make(
  workspace: string,
  name: string,
  source: string,
  body: string,
  over?: string,
  isMeasured = true,
): PenetrationMetrics {
  timeCli(workspace, ['new', source, '--body', body, '--name', name])
  const path = join(workspace, 'configs', `${name}.json`)
  const { bake, expect, ...config } = parse(readFileSync(path, 'utf8'))
  const sweep = { clips: 'all', frames_per_clip: FRAMES_A_CLIP, pose_source: 'clips' }
  const light = { expect: { penetration: { ...(isMeasured && sweep), max_render_frames: 0 } } }
  const wear_over = over ? [`${over}.json`] : []
  const own = { wear_over, expect: { ...expect, likeness: undefined }, qc: { ...config.qc, light } }
  writeFileSync(path, JSON.stringify({ ...config, ...own }))
  timeCli(workspace, ['run', path, '--no-gate-stop'])
  return JSON.parse(readFileSync(join(workspace, 'work', name, 'qc', 'g5.json'), 'utf8')).metrics
}

function layerRows(workspace: string, gender: string): Row[] {
  const body = `bodies/Superhero_${gender}_FullBody.glb`
  return GARMENTS.flatMap(({ name, source, over }) => {
    const alone = make(workspace, `${name}_${gender}`, source, body, over && `${over}_${gender}`, Boolean(over))
    return (alone.layers ?? []).map(({ rest_cm2, mean_cm2, worst_cm2, failed_frames }) => ({
      work: `${name} over ${over}, ${gender.toLowerCase()}`,
      measured: [
        `rest ${rest_cm2}, mean ${mean_cm2}, worst ${worst_cm2} cm², ${failed_frames} frames over 1`,
        `alone: mean ${alone.mean_poke_cm2}, worst ${alone.worst_poke_cm2} cm²`,
      ].join('; '),
      target: 'rest 0, mean 1 cm²',
    }))
  })
}

function sliderRows(workspace: string): Row[] {
  const body = 'bodies/heavy_slider.glb'
  copyFileSync(join(SHARED, 'cases', body), join(workspace, body))
  const metrics = make(workspace, 'heavy', 'draped/tshirt.obj', body)
  return [{ ...metrics, sliders: { Heavy: 0 } }, ...(metrics.sliders ?? [])].map(
    ({ sliders, mean_poke_cm2, worst_poke_cm2 }) => ({
      work: `tshirt with Heavy at ${sliders.Heavy}`,
      measured: `mean poke ${mean_poke_cm2}, worst ${worst_poke_cm2} cm²`,
      target: 'mean 1 cm²',
    }),
  )
}
