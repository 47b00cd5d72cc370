/** The bake's time and memory, and the artists' garments in real Godot beside Blender's Decimate with a Cycles bake. */
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { findBlender } from '../src/engine/adapters/discovery/find-tools'
import { loadBody } from '../src/engine/adapters/sources/body-cache'
import { packageRoot } from '../src/engine/package-paths'
import { readCheckpoint } from '../src/engine/pipeline/checkpoints/checkpoints'
import { hasGodot } from '../test/helpers/godot/run'
import { drawnInGodot, unskinnedGlb } from './godot-likeness'
import { BODY, type Row, seconds, timeCli, writeConfig } from './harness'

const GARMENTS = ['polo_shirt', 'shorts', 'long_sweater_dress', 'hoodie', 'pleated_skirt']
const BUDGETS = [3000, 6000]

/** Writes a config that bakes the garment at a budget, and gives its name. A new budget reuses its refit. */
function configFor(workspace: string, garment: string): (tris: number) => string {
  const name = `baked_${garment}`
  timeCli(workspace, ['new', `garments/${garment}.glb`, '--body', BODY, '--name', name])
  const { source, body, align, refit } = parse(readFileSync(join(workspace, 'configs', `${name}.json`), 'utf8'))
  return (tris) => {
    writeConfig(workspace, name, { source, body, align, refit, bake: true, parts: { Cloth: { slot: 'Body', tris } } })
    return name
  }
}

export async function benchBake(workspace: string): Promise<Row[]> {
  const run = (name: string, ...args: string[]) => timeCli(workspace, ['run', `configs/${name}.json`, ...args])
  const blender = await findBlender()
  const { rig } = (await loadBody(join(workspace, BODY))).body
  const rows: Row[] = []
  for (const garment of GARMENTS) {
    const at = configFor(workspace, garment)
    if (garment === 'hoodie') {
      run(at(10_000), '--to', 'reduce')
      const { ms, peakMb } = run(at(10_000), '--to', 'bake')
      const measured = `${seconds(ms)}, ${Math.round(peakMb)} MB`
      rows.push({ work: 'Bake of the hoodie, whole process', measured, target: "a tenth of 0.2.0's; 1,500 MB" })
    }
    if (!blender || !hasGodot) continue
    const workDir = join(workspace, 'work', at(BUDGETS[0]))
    const glbs: Record<string, Uint8Array> = {}
    for (const tris of BUDGETS) {
      run(at(tris), '--to', 'bake')
      glbs[`ours${tris}`] = await unskinnedGlb(await readCheckpoint(workDir, 'bake'), rig)
    }
    glbs.dense = await unskinnedGlb(await readCheckpoint(workDir, 'fit'), rig)
    const pathOf = (name: string | number): string => join(workspace, `${garment}_${name}.glb`)
    writeFileSync(pathOf('dense'), glbs.dense)
    const script = ['--python-exit-code', '3', '--python', join(packageRoot, 'bench', 'decimate_bake.py')]
    const files = [pathOf('dense'), ...BUDGETS.flatMap((tris) => [`${tris}`, pathOf(tris)])]
    execFileSync(blender.path, ['--background', '--factory-startup', ...script, '--', ...files], { stdio: 'ignore' })
    for (const tris of BUDGETS) glbs[`blender${tris}`] = readFileSync(pathOf(tris))
    const drawn = await drawnInGodot(glbs)
    for (const tris of BUDGETS) {
      const [ours, theirs] = ['ours', 'blender'].map((maker) => drawn[`${maker}${tris}`].difference)
      const measured = `${ours.toFixed(4)} against ${theirs.toFixed(4)} (${(ours / theirs).toFixed(2)})`
      rows.push({ work: `Picture difference in Godot, ${garment} at ${tris}`, measured, target: "half of Blender's" })
    }
  }
  return rows
}
