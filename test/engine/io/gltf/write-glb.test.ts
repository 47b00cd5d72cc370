import { describe, expect, it } from 'vitest'
import { selectFaces } from '../../../../src/engine/core/geometry/cloth'
import { extendRig } from '../../../../src/engine/core/geometry/extend-rig'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { fixtureBody } from '../../../helpers/fixture'
import { gltfIO, largestDifference, saveBytes } from '../../../helpers/gltf-files'
import { validateGlb } from '../../../helpers/validate-glb'

/** A square that stands in the XZ plane and faces -Y. */
const square = (targets) => ({
  positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1),
  indices: Uint32Array.of(0, 1, 2, 2, 1, 3),
  wedges: Uint32Array.of(0, 1, 2, 2, 1, 3),
  uvs: new Float32Array(8),
  faceMaterials: new Uint16Array(2),
  targets,
})
const onBone = (bone) => ({
  joints: new Uint16Array(16).map((_, slot) => (slot % 4 ? 0 : bone)),
  weights: new Float32Array(16).map((_, slot) => (slot % 4 ? 0 : 1)),
})

describe('writeGlb', () => {
  it('writes morph targets with their names and normals, and never sparse, which Godot refuses', async () => {
    const body = await fixtureBody()
    const targets = [
      { name: 'Lie down', positions: Float32Array.of(0, 0, 0, 0, 0, 0, 0, 1, -1, 0, 1, -1) },
      { name: 'Slide', positions: new Float32Array(12).fill(0.5) },
    ]
    const meshes = [{ name: 'Cloth', mesh: square(targets), skin: onBone(body.rig.joints[0]) }]
    const bytes = await writeGlb({ rig: body.rig, meshes, materials: body.materials })
    expect(await validateGlb(bytes)).toEqual([])
    const [primitive] = (await gltfIO().readBinary(bytes)).getRoot().listMeshes()[0].listPrimitives()
    const [lieDown, slide] = primitive.listTargets()
    expect([lieDown, slide].map((target) => target.getAttribute('POSITION').getSparse())).toEqual([false, false])
    // In glTF's space the normal turns from +Z to +Y.
    expect(largestDifference(lieDown.getAttribute('NORMAL').getElement(0, []), [0, 1, -1])).toBeLessThan(1e-6)
    const { mesh } = (await readSkinnedGarment(saveBytes(bytes), body)).parts[0]
    expect(mesh.targets.map(({ name }) => name)).toEqual(['Lie down', 'Slide'])
    expect(largestDifference(mesh.targets[0].positions, targets[0].positions)).toBeLessThan(1e-5)
    expect(selectFaces(square(targets), [1]).cloth.targets[0].positions).toEqual(
      Float32Array.of(0, 1, -1, 0, 0, 0, 0, 1, -1),
    )
  })

  it('gives back extra bones, extras and root extensions', async () => {
    const body = await fixtureBody()
    const first = body.rig.names.length
    const local = { translation: [0, -0.25, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] }
    const rig = extendRig(body.rig, [
      { name: 'Swing_0', parent: body.rig.joints[0], ...local },
      { name: 'Swing_1', parent: first, ...local },
    ])
    const json = { extras: { made: [1, 2] }, extensions: { EXT_made_up: { node: first } } }
    const meshes = [{ name: 'Cloth', mesh: square(), skin: onBone(first + 1), extras: { own: true } }]
    const bytes = await writeGlb({ rig, meshes, materials: body.materials, ...json })
    expect(await validateGlb(bytes)).toEqual([])
    const garment = await readSkinnedGarment(saveBytes(bytes), body)
    expect(garment).toMatchObject({ rig, ...json, parts: [{ extras: { own: true }, skin: onBone(first + 1) }] })
  })
})
