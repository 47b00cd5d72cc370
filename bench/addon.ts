/** The add-on's script in real Godot. That is a WebAssembly build, which runs scripts more slowly than a desktop's. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packPoses } from '../src/engine/adapters/godot/bed-poses'
import { samplePose } from '../src/engine/core/geometry/clip'
import { readBody } from '../src/engine/io/gltf/read-body'
import { findClips } from '../src/engine/measure/penetration/find-clips'
import { packageRoot } from '../src/engine/package-paths'
import { withMadeUpShapes } from '../test/helpers/godot/driven-skirt'
import { hasGodot, runInGodot } from '../test/helpers/godot/run'
import type { Row } from './harness'

export async function benchAddon(workspace: string): Promise<Row[]> {
  if (!hasGodot) return []
  const body = await readBody(join(workspace, 'bodies', 'Superhero_Female_FullBody.glb'))
  const { found } = await findClips(body, ['Roll'], [join(workspace, 'anim', 'UAL1_Standard_65bone.glb')])
  const poses = Array.from({ length: 120 }, (_, frame) =>
    samplePose(body.rig, found[0].clip, (frame / 60) % found[0].clip.seconds),
  )
  // The script's time does not depend on the mesh, so a triangle of the body stands for the garment.
  const { skin, ...mesh } = body.mesh
  const face = {
    indices: mesh.indices.slice(0, 3),
    wedges: mesh.wedges.slice(0, 3),
    faceMaterials: mesh.faceMaterials.slice(0, 1),
  }
  const part = { name: 'Skirt', slot: 'Legs', kind: 'cloth' as const, layer: 0, mesh: { ...mesh, ...face }, skin }
  const { bodyGlb, garmentGlb } = await withMadeUpShapes(part, body, (key) => poses[key])
  const { result } = await runInGodot({
    script: readFileSync(join(packageRoot, 'bench', 'addon.gd'), 'utf8'),
    files: {
      ...{ 'body.glb': bodyGlb, 'garment.glb': garmentGlb },
      ...{ 'bones.json': JSON.stringify(body.rig.names), 'poses.bin': packPoses(poses) },
    },
  })
  const work = "The add-on's script for a garment and a frame: 48 shapes, 8 groups of 6 inputs, 1 slider"
  return [{ work, measured: `${result.toFixed(3)} ms`, target: '0.1 ms' }]
}
