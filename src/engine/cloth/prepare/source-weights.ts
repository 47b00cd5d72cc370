import { type Cloth, INFLUENCES, type Rig } from '../../../shared/model'
import { sourceSkinOf, withoutSourceSkin, withSourceSkin } from '../../core/geometry/source-skin'
import { matchBones, someNames } from '../../io/gltf/bone-names'
import { renumberBones, weightedBones } from '../../io/gltf/influences'

/**
 * The cloth with its source's weights on the body's bones, which are matched by name. Where they cannot be used it has
 * none, and `fault` says why. Cloth that never had any has no fault.
 */
export function withWeightsOnRig(cloth: Cloth, bones: string[], rig: Rig): { cloth: Cloth; fault?: string } {
  const skin = sourceSkinOf(cloth)
  const without = withoutSourceSkin(cloth)
  if (!skin?.weights.some(Boolean)) return { cloth: without }
  const nodes = matchBones(bones, rig)
  const lacking = weightedBones(skin).filter((bone) => !rig.joints.includes(nodes[bone]))
  if (lacking.length > 0) {
    return { cloth: without, fault: `the body lacks their bones ${someNames(lacking.map((bone) => bones[bone]))}` }
  }
  const isBare = skin.weights.some((weight, slot) => slot % INFLUENCES === 0 && weight === 0)
  if (isBare) return { cloth: without, fault: 'some of its vertices have none' }
  return { cloth: withSourceSkin(cloth, renumberBones(skin, nodes)) }
}
