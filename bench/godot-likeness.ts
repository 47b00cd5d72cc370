/** How much reduced garments differ from their dense mesh when real Godot draws them. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { decodeImage, type Image } from '../src/engine/core/image/image'
import { writeGlb } from '../src/engine/io/gltf/write-glb'
import { imageDifference } from '../src/engine/measure/likeness/picture-difference'
import { packageRoot } from '../src/engine/package-paths'
import { type Garment, INFLUENCES, type Rig } from '../src/shared/model'
import { runInGodot } from '../test/helpers/godot/run'

const VIEWS = [0, 1, 2, 3]

/** A GLB of a garment of one part that has no weights yet. It is drawn without its skin. */
export function unskinnedGlb({ parts: [{ name, mesh }], materials }: Garment, rig: Rig): Promise<Uint8Array> {
  const weights = new Float32Array((mesh.positions.length / 3) * INFLUENCES).map((_, at) => +(at % INFLUENCES === 0))
  const skin = { weights, joints: new Uint16Array(weights.length).fill(rig.joints[0]) }
  return writeGlb({ rig, materials, meshes: [{ name, mesh, skin }] })
}

/** Four views of each GLB, and their mean difference from those of `glbs.dense`. */
export async function drawnInGodot(
  glbs: Record<string, Uint8Array>,
): Promise<Record<string, { views: Image[]; difference: number }>> {
  const { file } = await runInGodot({
    script: readFileSync(join(packageRoot, 'bench', 'bake.gd'), 'utf8'),
    files: Object.fromEntries(Object.entries(glbs).map(([name, bytes]) => [`garments/${name}.glb`, bytes])),
    draw: true,
  })
  const viewsOf = (name: string): Promise<Image[]> =>
    Promise.all(VIEWS.map((view) => decodeImage(file(`${name}_${view}.png`))))
  const dense = await viewsOf('dense')
  const results = Object.keys(glbs).map(async (name) => {
    const views = await viewsOf(name)
    const difference = VIEWS.reduce((sum, view) => sum + imageDifference(dense[view], views[view]), 0) / VIEWS.length
    return [name, { views, difference }]
  })
  return Object.fromEntries(await Promise.all(results))
}
