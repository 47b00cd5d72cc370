import type { Rig, Vec3 } from '../../../shared/model'
import { concat } from './cloth'

/** A bone that a garment adds to the body's rig. Its transform is local to its parent. */
export interface ExtraBone {
  name: string
  /** A node of the body's rig, or an earlier extra bone, which counts on from the body's last node. */
  parent: number
  translation: Vec3
  rotation: [number, number, number, number]
  scale: Vec3
}

/** The rig with more bones after its own, so that its skins, poses and clips keep their numbers. */
export function extendRig(rig: Rig, bones: ExtraBone[]): Rig {
  const appended = (values: Float32Array, key: 'translation' | 'rotation' | 'scale'): Float32Array =>
    concat([values, Float32Array.from(bones.flatMap((bone) => bone[key]))])
  return {
    ...rig,
    names: [...rig.names, ...bones.map((bone) => bone.name)],
    parents: Int32Array.of(...rig.parents, ...bones.map((bone) => bone.parent)),
    joints: [...rig.joints, ...bones.map((_, index) => rig.names.length + index)],
    rest: {
      translations: appended(rig.rest.translations, 'translation'),
      rotations: appended(rig.rest.rotations, 'rotation'),
      scales: appended(rig.rest.scales, 'scale'),
    },
    bodyNodes: rig.bodyNodes ?? rig.names.length,
  }
}
