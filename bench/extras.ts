/** Hidden skin against pictures from all round, and each level of detail's poke at every frame. */
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { faceAreas } from '../src/engine/core/geometry/mesh'
import { readBody } from '../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../src/engine/io/gltf/read-skinned'
import type { PenetrationMetrics } from '../src/shared/reports'
import { countHoles, movesOf } from '../test/helpers/holes'
import { BODY, DRAPED, PACK, type Row, seconds, timeCli, writeConfig } from './harness'

const REFITTED = ['hoodie', 'shorts']
const PICTURES = { moments: 400, size: 512, seed: 3 }
const EVERY_FRAME = ['--body', BODY, '--anim', PACK, '--clips', 'Idle,Walk,Dance', '--frames', 'all', '--json']

export async function benchExtras(workspace: string): Promise<Row[]> {
  for (const name of REFITTED) timeCli(workspace, ['new', `garments/${name}.glb`, '--body', BODY, '--name', name])
  const rows: Row[] = []
  for (const name of [...DRAPED, ...REFITTED]) rows.push(await hidingRow(workspace, name), lodRow(workspace, name))
  return rows
}

/** Exports a garment, then again with `extras`. Gives the second run's time and its files, the full garment first. */
function exportWith(workspace: string, name: string, extras: object): { ms: number; files: string[] } {
  const out_dir = `out/${name}_extras`
  const runWith = (keys: object): number => {
    const path = writeConfig(workspace, `${name}_extras`, { extends: `${name}.json`, export: { out_dir, ...keys } })
    return timeCli(workspace, ['run', path, '--no-gate-stop']).ms
  }
  runWith({})
  const ms = runWith(extras)
  const names = readdirSync(join(workspace, out_dir)).sort()
  return { ms, files: names.map((file) => join(workspace, out_dir, file)) }
}

async function hidingRow(workspace: string, name: string): Promise<Row> {
  const { ms, files } = exportWith(workspace, name, { hide_body: true })
  const body = await readBody(join(workspace, BODY))
  const [mask] = files.filter((file) => file.endsWith('_mask.json'))
  const hidden: number[] = JSON.parse(readFileSync(mask, 'utf8')).hidden_faces
  const areas = faceAreas(body.mesh)
  const share = hidden.reduce((sum, face) => sum + areas[face], 0) / areas.reduce((sum, area) => sum + area)
  const check = { ...(await movesOf(body, join(workspace, PACK))), ...PICTURES }
  const { views, pixels } = countHoles(body, await readSkinnedGarment(files[0], body), hidden, check)
  return {
    work: `${name}, hidden skin`,
    measured: `${hidden.length} faces, ${(share * 100).toFixed(1)}% of the skin, ${seconds(ms)}; ${pixels} differing pixels in ${views} views`,
    target: '0 pixels',
  }
}

function lodRow(workspace: string, name: string): Row {
  const { ms, files } = exportWith(workspace, name, { lods: [0.5, 0.25] })
  const pokes = [files[0], ...files.filter((file) => /_lod\d\.glb$/.test(file))].map((file) => {
    const metrics: PenetrationMetrics = JSON.parse(timeCli(workspace, ['check', file, ...EVERY_FRAME]).stdout).metrics
    return metrics.mean_poke_cm2.toFixed(2)
  })
  return {
    work: `${name}, levels 1, 0.5 and 0.25`,
    measured: `${pokes.join(', ')} cm² mean poke, ${seconds(ms)}`,
    target: '2 cm²',
  }
}
