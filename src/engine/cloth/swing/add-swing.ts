/** Rigs the cloth that hangs free, so that it swings. */
import {
  type Body,
  type Clip,
  type Garment,
  INFLUENCES,
  type Part,
  type Rig,
  type Skin,
  type SkinnedMesh,
} from '../../../shared/model'
import { MOST_SWING_BONES, SWING_VERSION, type Swing, type SwingPiece } from '../../../shared/swing'
import { gather } from '../../core/geometry/cloth'
import { type Joined, joinMeshes } from '../../core/geometry/join'
import { armMask } from '../../core/geometry/limbs'
import { WeightField } from '../skin/weight-field'
import { type Fabric, motionOf, type SwingKind } from './builds'
import { fitCapsules } from './capsules'
import { giveBones } from './chain-bones'
import { weightToChains } from './chain-weights'
import { layChains } from './chains'
import { findFreeCloth } from './free-cloth'
import { rigPiece } from './rig-piece'
import { tunePiece } from './tune-piece'

export interface SwingSettings extends Fabric {
  /** The height below which cloth is free. Default: by the kind of cloth. */
  line?: number
}

export interface SwingOptions {
  /** The garment's name, which keeps its bones apart from those of others that the character wears. */
  name: string
  /** For each part that should swing. */
  settings: Record<string, SwingSettings>
  clips: Clip[]
}

export interface SwingSummary {
  parts: string[]
  kind: SwingKind
  line: number
  chains: number
  bones: number
  newBones: number
}

/**
 * Takes a skinned garment. Parts of one kind, such as a skirt and its lining, share chains and the first one's settings.
 * A part with nothing free of its own, such as a trim, joins the first kind. Without any free cloth, `pieces` is empty.
 */
export function addSwing(
  garment: Garment,
  body: Body,
  { name, settings, clips }: SwingOptions,
): { garment: Garment; pieces: SwingSummary[] } {
  const cloths = garment.parts.filter((part) => part.kind === 'cloth' && part.skin)
  const wanted = cloths.filter((part) => Object.hasOwn(settings, part.name))
  const kinds = wanted.map(
    (part) => findFreeCloth({ ...part.mesh, skin: part.skin }, body, settings[part.name].line)?.kind,
  )
  const first = kinds.find(Boolean)
  const groups = [...new Set(kinds.map((kind) => kind ?? first))].map((kind) => [
    ...wanted.filter((_, index) => kinds[index] === kind),
    ...wanted.filter((_, index) => kind && kind === first && !kinds[index]),
  ])
  const capsules = fitCapsules(body)
  const skins = new Map<Part, Skin>()
  const pieces: SwingPiece[] = []
  const summaries: SwingSummary[] = []
  const nodes: number[] = []
  let rig = garment.rig ?? body.rig
  for (const parts of wanted.length > 0 ? groups : []) {
    const own = settings[parts[0].name]
    const joined = joinMeshes(parts.map((part) => part.mesh))
    const skinned = { ...joined.mesh, skin: joinedSkin(parts, joined) }
    const free = findFreeCloth(skinned, body, own.line)
    if (!free) continue
    const cloth = free.kind === 'cape' ? offTheArms(skinned, body.rig) : skinned
    const layout = layChains(cloth, free, Math.floor(MOST_SWING_BONES / groups.length))
    const prefix = `swing_${name}_${free.kind}`.replace(/[^\p{L}\p{N}_-]/gu, '_')
    const given = giveBones(rig, layout.chains, free, prefix, nodes)
    const names = given.nodes.map((node) => given.rig.names[node])
    const motion = motionOf(free.kind, own, free.size)
    pieces.push(tunePiece(rigPiece({ cloth, body, free, layout, capsules, names, motion }), body.rig, clips))
    const skin = weightToChains(cloth, layout, free, given.nodes)
    for (const [index, part] of parts.entries()) {
      const vertices = joined.vertices[index]
      skins.set(part, {
        joints: gather(skin.joints, INFLUENCES, vertices),
        weights: gather(skin.weights, INFLUENCES, vertices),
      })
    }
    summaries.push({
      parts: parts.map((part) => part.name),
      kind: free.kind,
      line: free.line,
      chains: layout.chains.length,
      bones: names.length,
      newBones: given.rig.names.length - rig.names.length,
    })
    nodes.push(...given.nodes)
    rig = given.rig
  }
  if (pieces.length === 0) return { garment, pieces: [] }
  shareSeams(cloths, skins)
  const swing = { ...rounded({ version: SWING_VERSION, pieces }), nodes }
  const parts = garment.parts.map((part) => (skins.has(part) ? { ...part, skin: skins.get(part), swing } : part))
  return { garment: { ...garment, parts, rig }, pieces: summaries }
}

function joinedSkin(parts: Pick<Part, 'skin'>[], { vertices, partOfVertex }: Joined): Skin {
  const slots = partOfVertex.length * INFLUENCES
  const skin = { joints: new Uint16Array(slots), weights: new Float32Array(slots) }
  for (const [index, part] of parts.entries()) {
    for (const [own, vertex] of vertices[index].entries()) {
      for (const key of ['joints', 'weights'] as const) {
        skin[key].set(part.skin?.[key].subarray(own * INFLUENCES, (own + 1) * INFLUENCES) ?? [], vertex * INFLUENCES)
      }
    }
  }
  return skin
}

/** A part that is sewn to swinging cloth takes that cloth's weights along the seam, so that the seam stays shut. */
function shareSeams(parts: Part[], skins: Map<Part, Skin>): void {
  if (parts.length === 1) return
  const ordered = parts.toSorted((a, b) => Number(skins.has(a)) - Number(skins.has(b)))
  const joined = joinMeshes(ordered.map((part) => part.mesh))
  const skin = joinedSkin(
    ordered.map((part) => ({ skin: skins.get(part) ?? part.skin })),
    joined,
  )
  for (const [index, part] of ordered.entries()) {
    const joints = gather(skin.joints, INFLUENCES, joined.vertices[index])
    if (joints.every((node, slot) => node === (skins.get(part) ?? part.skin)?.joints[slot])) continue
    skins.set(part, { joints, weights: gather(skin.weights, INFLUENCES, joined.vertices[index]) })
  }
}

/** A cape lies near the arms at rest, but hangs from the shoulders. */
function offTheArms(cloth: SkinnedMesh, rig: Rig): SkinnedMesh {
  const isArm = armMask(rig)
  const heirOf = (node: number): number => (isArm[node] ? heirOf(rig.parents[node]) : node)
  const field = WeightField.overRig(rig.names.length, cloth.positions.length / 3)
  for (const [slot, node] of cloth.skin.joints.entries()) {
    field.row(Math.floor(slot / INFLUENCES))[heirOf(node)] += cloth.skin.weights[slot]
  }
  return { ...cloth, skin: field.limit() }
}

/** Five decimals keep the file small, and are the same numbers in JSON as in memory. */
function rounded(swing: Swing): Swing {
  return JSON.parse(JSON.stringify(swing, (_, value) => (typeof value === 'number' ? Number(value.toFixed(5)) : value)))
}
