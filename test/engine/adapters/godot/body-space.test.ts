import { readFileSync } from 'node:fs'
import { mat4, quat } from 'gl-matrix'
import { expect, it } from 'vitest'
import { slotMeshes } from '../../../../src/engine/cloth/export/slot-meshes'
import { Deformer } from '../../../../src/engine/core/geometry/deformer'
import { GLTF_TO_ENGINE } from '../../../../src/engine/core/geometry/rig'
import { transformPoints } from '../../../../src/engine/io/gltf/assemble'
import { bindClips } from '../../../../src/engine/io/gltf/bind-clips'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { inFileSpace, saveBody } from '../../../helpers/characters'
import { hasGodot, largestGapMm, matchVertices, playInGodot } from '../../../helpers/godot/play'
import { playedPoses } from '../../../helpers/godot/played-poses'
import { SHAPES, swung, wearer } from '../../../helpers/swing'

it.skipIf(!hasGodot)(
  'swings strands in real Godot at 30 frames a second, on a body in centimetres that faces +X',
  { timeout: 300_000 },
  async () => {
    const { body: original, clips } = await wearer()
    const path = await saveBody(inFileSpace(original, 100, quat.fromEuler([], 0, 90, 0)))
    const body = await readBody(path)
    const walk = clips.filter(({ name }) => name.startsWith('Walk'))
    const bound = bindClips('pack.glb', original.rig, walk, body).clips
    const { parts, materials, rig } = (await swung({ Cloth: SHAPES.strands() }, { body, clips: bound })).garment
    const { poses, first } = playedPoses(body.rig, bound[0], 30)
    const played = await playInGodot({
      body: readFileSync(path),
      garments: [await writeGlb({ rig, meshes: slotMeshes(parts, 'Legs', rig), materials })],
      rig: body.rig,
      takes: [{ poses }],
      fps: 30,
    })
    const stand = mat4.multiply([], body.rig.toEngine, mat4.invert([], GLTF_TO_ENGINE))
    const matches = matchVertices(transformPoints(played.rest[0].positions, stand), parts[0].mesh.positions)
    for (let step = first; step < poses.length; step++) {
      const theirs = transformPoints(played.posed(0, step)[0].positions, stand)
      expect(largestGapMm(theirs, new Deformer(body.rig, poses[step]).part(parts[0]), matches)).toBeLessThan(5)
    }
  },
)
