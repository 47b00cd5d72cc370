/** Rigs the cloth that hangs free, so that it swings. */
import {
  type Body,
  type Clip,
  type Garment,
  INFLUENCES,
  type Part,
  type Pose,
  type Rig,
  type Skin,
} from '../../../shared/model'
import { MOST_SWING_BONES, SWING_VERSION, type Swing, type SwingPiece, swingBoneNames } from '../../../shared/swing'
import { gather } from '../../core/geometry/cloth'
import { Deformer } from '../../core/geometry/deformer'
import { type Joined, joinMeshes } from '../../core/geometry/join'
import { BUILDS, type Fabric, motionOf, type SwingKind } from './builds'
import { fitCapsules } from './capsules'
import { giveBones } from './chain-bones'
import { weightToChains } from './chain-weights'
import { layChains } from './chains'
import { easeWeights, easingPoses } from './ease-weights'
import { liftOffFloor, settledPoses } from './floor'
import { findFreeCloth } from './free-cloth'
import { easedOf, holdOnBody } from './hold-on-body'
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
  /** The body's own bones that a garment under this one swings already. */
  taken?: number[]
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
  { name, settings, clips, taken = [] }: SwingOptions,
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
  const poses = easingPoses(body.rig, clips)
  const skins = new Map<Part, Skin>()
  const meshes = new Map<Part, Part['mesh']>()
  const pieces: SwingPiece[] = []
  const summaries: SwingSummary[] = []
  const nodes = [...taken]
  let rig = garment.rig ?? body.rig
  for (const parts of wanted.length > 0 ? groups : []) {
    const own = settings[parts[0].name]
    const joined = joinMeshes(parts.map((part) => part.mesh))
    const skinned = { ...joined.mesh, skin: joinedSkin(parts, joined) }
    const free = findFreeCloth(skinned, body, own.line)
    if (!free) continue
    const prefix = `swing_${name}_${free.kind}`.replace(/[^\p{L}\p{N}_-]/gu, '_')
    const held = holdOnBody(skinned, free, { body, rig, prefix, poses })
    const { cloth } = held
    const layout = layChains(cloth, free, Math.floor(MOST_SWING_BONES / groups.length) - held.hipBones.length)
    const given = giveBones(held.rig, layout.chains, free, prefix, nodes)
    const names = given.nodes.map((node) => given.rig.names[node])
    const motion = motionOf(free.kind, own, free.size)
    const input = { cloth, body, rig: held.rig, free, layout, capsules, hipBones: held.hipBones, names, motion }
    const tuned = tunePiece(rigPiece(input), body.rig, clips)
    const chained = { ...cloth, skin: weightToChains(cloth, layout, free, given.nodes) }
    const settled = framesOf(tuned, given.rig, body, settledPoses(body.rig, clips))
    const piece = liftOffFloor(tuned, chained, { nodes: given.nodes, hips: free.legs.hips }, settled)
    pieces.push(piece)
    const { stretch } = BUILDS[free.kind]
    const skin = stretch
      ? easeWeights(chained, easedOf(free), framesOf(piece, given.rig, body, poses), stretch)
      : chained.skin
    for (const [index, part] of parts.entries()) {
      const vertices = joined.vertices[index]
      if (free.kind === 'strands') meshes.set(part, { ...part.mesh, positions: gather(cloth.positions, 3, vertices) })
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
      bones: names.length + held.hipBones.length,
      newBones: given.rig.names.length - rig.names.length,
    })
    nodes.push(...given.nodes)
    rig = given.rig
  }
  if (pieces.length === 0) return { garment, pieces: [] }
  shareSeams(cloths, skins)
  const swing = onRig(rounded({ version: SWING_VERSION, pieces }), rig)
  const parts = garment.parts.map((part) =>
    skins.has(part) ? { ...part, mesh: meshes.get(part) ?? part.mesh, skin: skins.get(part), swing } : part,
  )
  return { garment: { ...garment, parts, rig }, pieces: summaries }
}

function onRig(swing: Swing, { names }: Rig): NonNullable<Part['swing']> {
  return { ...swing, nodes: swingBoneNames(swing).map((bone) => names.indexOf(bone)) }
}

/** The matrices that skin a piece in each pose. */
function framesOf(piece: SwingPiece, rig: Rig, body: Body, poses: Pose[]): Float64Array[] {
  const swing = onRig({ version: SWING_VERSION, pieces: [piece] }, rig)
  return poses.map((pose) => new Deformer(body.rig, pose).matricesOf({ swing }))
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

/** Five decimals keep the file small, and are the same numbers in JSON as in memory. */
function rounded(swing: Swing): Swing {
  return JSON.parse(JSON.stringify(swing, (_, value) => (typeof value === 'number' ? Number(value.toFixed(5)) : value)))
}
