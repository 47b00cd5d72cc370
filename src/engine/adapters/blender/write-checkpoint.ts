import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Body, Clip, Garment } from '../../../shared/model'
import { wholeBody } from '../../core/geometry/whole-body'
import { nodeOfPart } from '../../core/names/node-names'
import { writeGlb } from '../../io/gltf/write-glb'
import { writeMaterials, writeMesh } from './exchange'
import { type BlenderContext, inScratchFolder, runScript } from './run-script'

/** A .blend with `BODY`, `RIG`, the welded parts and the clips as actions. It links to no other file. */
export function blendCheckpoint(
  { body, garment, clips }: { body: Body; garment: Garment; clips: Clip[] },
  context: BlenderContext,
): Promise<Uint8Array> {
  return inScratchFolder(async (folder) => {
    const { rig, mesh, materials } = wholeBody(body)
    const glb = await writeGlb({ rig, materials, clips, meshes: [{ name: 'BODY', mesh, skin: mesh.skin }] })
    writeFileSync(join(folder, 'body.glb'), glb)
    const job = {
      bones: rig.names,
      materials: writeMaterials(folder, garment.materials),
      meshes: garment.parts.map((part, index) => ({
        ...writeMesh(folder, String(index), nodeOfPart(part), part.mesh, {
          skin: part.skin,
          materials: garment.materials,
        }),
        part: part.name,
      })),
    }
    await runScript({ script: 'write_checkpoint', folder, job, task: 'write the checkpoint' }, context)
    return readFileSync(join(folder, 'checkpoint.blend'))
  })
}
