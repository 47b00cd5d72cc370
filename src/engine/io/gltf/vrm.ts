import type { Node } from '@gltf-transform/core'
import { type BoneMap, HUMAN_BONES } from '../../../shared/character'
import type { GltfFile } from './file'
import type { FileRig } from './nodes'

interface VrmExtensions {
  VRM?: { humanoid?: { humanBones?: { bone?: string; node?: number }[] } }
  VRMC_vrm?: { humanoid?: { humanBones?: Record<string, { node?: number } | undefined> } }
}

/** The rig with the humanoid map of a VRM 0.x or 1.0 file, if the file has one. `nodes` are in the file's order. */
export function withVrmBones(file: GltfFile, nodes: Node[], { rig, indexOf }: FileRig): FileRig['rig'] {
  const { VRM, VRMC_vrm } = (file.json.extensions ?? {}) as VrmExtensions
  if (!VRM && !VRMC_vrm) return rig
  const listed = [VRM?.humanoid?.humanBones].flat()
  const humanoid: BoneMap = {}
  for (const bone of HUMAN_BONES) {
    const entry = VRMC_vrm?.humanoid?.humanBones?.[bone] ?? listed.find((each) => each?.bone === bone)
    const node = indexOf(nodes[entry?.node ?? -1])
    if (node >= 0) humanoid[bone] = node
  }
  return { ...rig, humanoid }
}
