/** Garments over garments on both bodies, and a top on a body with a slider, in every frame of every clip. */
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { editValue } from '../src/shared/config/edit'
import type { OutfitMetrics } from '../src/shared/outfit'
import { onlyGlb, PACK, type Row, SHARED, seconds, timeCli } from './harness'
import { measureLibrary } from './library'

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

/** Runs the config that `garment new` writes, and gives the run's time. */
function make(workspace: string, name: string, source: string, body: string, over?: string): number {
  timeCli(workspace, ['new', source, '--body', body, '--name', name])
  const path = join(workspace, 'configs', `${name}.json`)
  if (over) writeFileSync(path, editValue(readFileSync(path, 'utf8'), ['wear_over'], [`${over}.json`]))
  return timeCli(workspace, ['run', path, '--no-gate-stop']).ms
}

function layerRows(workspace: string, gender: string): Row[] {
  const body = `bodies/Superhero_${gender}_FullBody.glb`
  const glbOf = (name: string): string => onlyGlb(join(workspace, 'out', `${name}_${gender}`))
  return GARMENTS.flatMap(({ name, source, over }) => {
    const ms = make(workspace, `${name}_${gender}`, source, body, over && `${over}_${gender}`)
    if (!over) return []
    const sweep = ['--body', body, '--anim', PACK, '--clips', 'all', '--frames', 'all', '--json']
    const { layers }: OutfitMetrics = JSON.parse(
      timeCli(workspace, ['check', glbOf(over), glbOf(name), ...sweep]).stdout,
    ).metrics
    const [{ rest_cm2, mean_cm2, worst_cm2 }] = layers
    const alone = measureLibrary(workspace, glbOf(name), body).mean_poke_cm2
    return {
      work: `${name} over ${over}, ${gender.toLowerCase()}`,
      measured: `rest ${rest_cm2}, mean ${mean_cm2}, worst ${worst_cm2} cm²; mean poke alone ${alone} cm²; run ${seconds(ms)}`,
      target: 'rest 0, mean 1 cm²',
    }
  })
}

function sliderRows(workspace: string): Row[] {
  const body = 'bodies/heavy_slider.glb'
  copyFileSync(join(SHARED, 'cases', body), join(workspace, body))
  make(workspace, 'heavy', 'draped/tshirt.obj', body)
  const metrics = measureLibrary(workspace, onlyGlb(join(workspace, 'out', 'heavy')), body)
  return [{ ...metrics, sliders: { Heavy: 0 } }, ...(metrics.sliders ?? [])].map(
    ({ sliders, mean_poke_cm2, worst_poke_cm2 }) => ({
      work: `tshirt with Heavy at ${sliders.Heavy}`,
      measured: `mean poke ${mean_poke_cm2}, worst ${worst_poke_cm2} cm²`,
      target: 'mean 1 cm²',
    }),
  )
}
