/** A skirt with made-up corrective shapes, as many as an export may have, and a body with a slider. */
import { touchUpGroup } from '../../../src/engine/cloth/correctives/design-driver'
import { inputDirections } from '../../../src/engine/core/geometry/drive'
import { worldMatrices } from '../../../src/engine/core/geometry/rig'
import { writeGlb } from '../../../src/engine/io/gltf/write-glb'
import { DRIVER_KEY, DRIVER_VERSION, type Driver, type DriverInput } from '../../../src/shared/driver'
import type { Body, Cloth, Part, Pose, Skin } from '../../../src/shared/model'

const [GROUPS, INPUTS, KEYS] = [8, 6, 7]

/** `poseOf` gives the pose of each key. The part needs a skin. */
export async function withMadeUpShapes(plain: Part & { skin: Skin }, plainBody: Body, poseOf: (key: number) => Pose) {
  const { rig } = plainBody
  const joint = (index: number) => rig.names[rig.joints[index % rig.joints.length]]
  const wave = (name: string, { positions }: Cloth, phase: number) => ({
    name,
    positions: positions.map((value, i) => 0.03 * Math.sin(7 * value + phase + (i % 3))),
  })
  const groups = Array.from({ length: GROUPS }, (_, group) => {
    const inputs = Array.from({ length: INPUTS }, (_, i): DriverInput => {
      const [frame, weight] = [joint(group + (i >> 1)), 2 + i]
      return i === 0
        ? { frame, weight }
        : { frame, weight, bone: joint(group + i + 2), axis: i % 2 ? [0, 1, 0] : [0.6, 0, 0.8] }
    })
    if (group === 0) {
      const worlds = Array.from({ length: KEYS - 1 }, (_, key) => ({ world: worldMatrices(rig, poseOf(key + 1)) }))
      return touchUpGroup({ name: 'trunk', inputs }, worlds, rig)
    }
    const keys = Array.from({ length: KEYS }, (_, key) => ({
      ...(key > 0 && { target: `corrective_${group}_${key}` }),
      directions: inputDirections(inputs, rig, worldMatrices(rig, key ? poseOf(group * KEYS + key) : rig.rest)) ?? [],
    }))
    return { inputs, keys }
  })
  const driver: Driver = { version: DRIVER_VERSION, cutoff: 0.05, groups }
  const names = [...groups.flatMap(({ keys }) => keys.flatMap(({ target }) => target ?? [])), 'Heavy']
  const part = { ...plain, driver, mesh: { ...plain.mesh, targets: names.map((name, i) => wave(name, plain.mesh, i)) } }
  const body = {
    ...plainBody,
    mesh: { ...plainBody.mesh, targets: ['Smile', 'Heavy'].map((name) => wave(name, plainBody.mesh, 0)) },
  }
  const glb = (name: string, mesh: Cloth, skin: Skin, extras = {}) =>
    writeGlb({ rig, materials: body.materials, meshes: [{ name, mesh, skin, extras }] })
  return {
    ...{ part, body },
    garmentGlb: await glb('GARM_Skirt', part.mesh, part.skin, { [DRIVER_KEY]: driver }),
    bodyGlb: await glb('Body', body.mesh, body.mesh.skin),
  }
}
