/** Weights free cloth to its chains. */
import { INFLUENCES, type Skin, type SkinnedMesh, type Vec3 } from '../../../shared/model'
import { smoothStep } from '../../core/geometry/smooth-step'
import { WeightField } from '../skin/weight-field'
import { BUILDS, type SwingKind } from './builds'
import type { ChainLayout } from './chains'
import type { FreeCloth } from './free-cloth'

/** `nodes` has the rig node of each joint, row by row. Vertices that follow no chain keep their weights. */
export function weightToChains(
  cloth: SkinnedMesh,
  layout: ChainLayout,
  { kind, size }: FreeCloth,
  nodes: number[],
): Skin {
  const { positions, skin } = cloth
  const { chains } = layout
  const [lead, trail] = BUILDS[kind].blend
  const result = { joints: skin.joints.slice(), weights: skin.weights.slice() }
  const field = WeightField.overRig(skin.joints.reduce((most, node) => Math.max(most, node), Math.max(...nodes)) + 1, 1)
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    const height = positions[vertex * 3 + 2]
    const row = field.values.fill(0)
    let taken = 0
    for (const [chain, share] of layout.follows(vertex)) {
      const below = (chains[chain][0][2] - height) / size
      const free = share * pastJoint(below / (below < 0 ? lead : trail), kind)
      const [upper, blend] = bonesAt(chains[chain], height, kind)
      row[nodes[upper * chains.length + chain]] += free * (1 - blend)
      row[nodes[(upper + 1) * chains.length + chain]] += free * blend
      taken += free
    }
    if (taken === 0) continue
    for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++) {
      row[skin.joints[slot]] += skin.weights[slot] * Math.max(0, 1 - taken)
    }
    const own = field.limit()
    result.joints.set(own.joints, vertex * INFLUENCES)
    result.weights.set(own.weights, vertex * INFLUENCES)
  }
  return result
}

/** The upper of the two bones that hold a height, and the lower one's share, which changes between their middles. */
function bonesAt(chain: Vec3[], height: number, kind: SwingKind): [row: number, blend: number] {
  const rows = chain.length - 1
  const row = Math.max(
    0,
    chain.findLastIndex((joint, index) => index < rows && joint[2] > height),
  )
  const place = row + (chain[row][2] - height) / (chain[row][2] - chain[row + 1][2]) - 0.5
  const upper = Math.min(rows - 2, Math.max(0, Math.floor(place)))
  return [upper, pastJoint(2 * (place - upper) - 1, kind)]
}

/**
 * The lower bone's share at a place from -1, above a joint, to 1, below it. A right-angled bend stretches cloth by a half
 * with a straight ramp, by a quarter with a skirt's smooth step, and by a seventh with the sharper curve of other cloth.
 */
function pastJoint(place: number, kind: SwingKind): number {
  if (kind === 'skirt') return smoothStep((place + 1) / 2)
  const rest = 0.5 * Math.max(0, 1 - Math.abs(place)) ** 2.5
  return place < 0 ? rest : 1 - rest
}
