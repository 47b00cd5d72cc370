/** The bake's time and memory, and the artists' garments in real Godot beside Blender's Decimate with a Cycles bake. */
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { findBlender } from '../src/engine/adapters/discovery/find-tools'
import { loadBody } from '../src/engine/adapters/sources/body-cache'
import { encodePng } from '../src/engine/core/image/image'
import { packageRoot } from '../src/engine/package-paths'
import { readCheckpoint } from '../src/engine/pipeline/checkpoints/checkpoints'
import { hasGodot } from '../test/helpers/godot/run'
import { drawnInGodot, unskinnedGlb } from './godot-likeness'
import { BODY, type Row, seconds, timeCli, writeConfig } from './harness'

const GARMENTS = ['polo_shirt', 'shorts', 'long_sweater_dress', 'hoodie', 'pleated_skirt']
const BUDGETS = [3000, 6000]
const TIMED_BUDGET = 10_000
/** Godot's pictures, and Blender's differences, which take minutes and are measured only where they are missing. */
const KEPT = join(packageRoot, '.cache', 'bake-bench')

/** Gives a function that writes the garment's config at a budget and returns its path. A new budget reuses its refit. */
function configFor(workspace: string, name: string, garment: string): (tris: number) => string {
  timeCli(workspace, ['new', `garments/${garment}.glb`, '--body', BODY, '--name', name])
  const { source, body, align, refit } = parse(readFileSync(join(workspace, 'configs', `${name}.json`), 'utf8'))
  return (tris) =>
    writeConfig(workspace, name, { source, body, align, refit, bake: true, parts: { Cloth: { slot: 'Body', tris } } })
}

/** With the `cli.js` of 0.2.0 in GARMENT_BENCH_CYCLES_CLI, its Cycles bake of the same config is timed too. */
function timeBake(workspace: string, config: string): Row {
  timeCli(workspace, ['run', config, '--to', 'reduce'])
  const { ms, peakMb } = timeCli(workspace, ['run', config, '--to', 'bake'])
  let measured = `${seconds(ms)}, ${Math.round(peakMb)} MB`
  const released = process.env.GARMENT_BENCH_CYCLES_CLI
  if (released) {
    const { name, export: _, ...same } = JSON.parse(readFileSync(config, 'utf8'))
    const own = writeConfig(workspace, `${name}_cycles`, same)
    const [, cycles] = ['reduce', 'bake'].map((stage) => {
      const started = performance.now()
      execFileSync(process.execPath, [released, 'run', own, '--to', stage], { cwd: workspace, stdio: 'ignore' })
      return performance.now() - started
    })
    measured += `; Cycles ${seconds(cycles)} (${(cycles / ms).toFixed(1)}x)`
  }
  return { work: 'Bake of the hoodie, whole process', measured, target: "10x 0.2.0's Cycles bake; 1,500 MB" }
}

function decimatedInBlender(blender: string, folder: string, dense: Uint8Array): Record<string, Uint8Array> {
  const pathOf = (name: string | number): string => join(folder, `${name}.glb`)
  writeFileSync(pathOf('dense'), dense)
  const script = ['--python-exit-code', '3', '--python', join(packageRoot, 'bench', 'decimate_bake.py')]
  const files = [pathOf('dense'), ...BUDGETS.flatMap((tris) => [`${tris}`, pathOf(tris)])]
  execFileSync(blender, ['--background', '--factory-startup', ...script, '--', ...files], { stdio: 'ignore' })
  return Object.fromEntries(BUDGETS.map((tris) => [`blender${tris}`, readFileSync(pathOf(tris))]))
}

export async function benchBake(workspace: string): Promise<Row[]> {
  const blender = await findBlender()
  const { rig } = (await loadBody(join(workspace, BODY))).body
  const rows: Row[] = []
  mkdirSync(KEPT, { recursive: true })
  for (const garment of blender && hasGodot ? GARMENTS : ['hoodie']) {
    const workDir = join(workspace, 'work', `baked_${garment}`)
    const at = configFor(workspace, `baked_${garment}`, garment)
    if (garment === 'hoodie') rows.unshift(timeBake(workspace, at(TIMED_BUDGET)))
    if (!blender || !hasGodot) break
    const glbs: Record<string, Uint8Array> = {}
    for (const tris of BUDGETS) {
      timeCli(workspace, ['run', at(tris), '--to', 'bake'])
      glbs[`ours${tris}`] = await unskinnedGlb(await readCheckpoint(workDir, 'bake'), rig)
    }
    glbs.dense = await unskinnedGlb(await readCheckpoint(workDir, 'fit'), rig)
    const kept = join(KEPT, `${garment}.json`)
    if (!existsSync(kept)) Object.assign(glbs, decimatedInBlender(blender.path, workDir, glbs.dense))
    const drawn = await drawnInGodot(glbs)
    if (!existsSync(kept))
      writeFileSync(kept, JSON.stringify(BUDGETS.map((tris) => drawn[`blender${tris}`].difference)))
    for (const [name, { views }] of Object.entries(drawn))
      for (const [view, image] of views.entries())
        writeFileSync(join(KEPT, `${garment}_${name}_${view}.png`), await encodePng(image))
    for (const [index, theirs] of (JSON.parse(readFileSync(kept, 'utf8')) as number[]).entries()) {
      const ours = drawn[`ours${BUDGETS[index]}`].difference
      rows.push({
        work: `Picture difference in Godot, ${garment} at ${BUDGETS[index]}`,
        measured: `${ours.toFixed(4)} against ${theirs.toFixed(4)} (${(ours / theirs).toFixed(2)})`,
        target: "half of Blender's",
      })
    }
  }
  return rows
}
