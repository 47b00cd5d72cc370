import * as z from 'zod'
import type { CensusIsland } from '../census'
import type { Character } from '../character'
import { characterSchema } from '../config/character'
import { band } from '../config/fields'
import { alignSchema, partSchema } from '../config/parts'
import type { Attribute, Material, MorphTarget, Skin, Vec3 } from '../model'
import type { GateReport, PoseRef } from '../reports'
import { defineArea, garmentRef, pathText, takes } from './define'

/**
 * `census` is the source as it is now, so it can be seen before any run. `unrepaired` is the skin stage's result
 * before its repair, and `export` is read back from the GLBs.
 */
export const VIEW_STAGES = ['census', 'prepare', 'fit', 'reduce', 'bake', 'unrepaired', 'skin', 'export'] as const
export type ViewStage = (typeof VIEW_STAGES)[number]

export interface ViewBounds {
  min: Vec3
  max: Vec3
}

/** Arrays that a GPU takes as they are, in engine space. */
export interface ViewMesh {
  /** The name of the part that this mesh shows. */
  part?: string
  positions: Float32Array
  indices: Uint32Array
  /** The normals. If absent, they are worked out from the faces. */
  normals?: Float32Array
  /** The UVs that the base colour reads, and those that the normal map reads. */
  uvs?: Float32Array
  normalUvs?: Float32Array
  /** The source's vertex colours, which tint its materials. */
  tint?: Attribute
  /** Runs of `indices`, each with its material. */
  groups?: { start: number; count: number; material: number }[]
  skin?: Skin
  /** The mesh's corrective shapes. */
  targets?: MorphTarget[]
  /** For each node of the rig, from the pose that `positions` are bound in to the rest pose. */
  toRest?: Float32Array
  /** The census island of each vertex. */
  islands?: Uint32Array
}

export interface ViewModel {
  meshes: ViewMesh[]
  materials: Material[]
  bounds: ViewBounds
  /** The bones that move it, the most important first. */
  bones?: { node: number; name: string }[]
  swing?: ViewSwing
}

/** A line of the rest pose that a node's matrix moves. */
export interface ViewSegment {
  node: number
  head: Vec3
  tail: Vec3
}

export interface ViewSwing {
  bones: ViewSegment[]
  capsules: (ViewSegment & { radius: number })[]
  /** For each part that swings, the height below which it is free. */
  lines: Record<string, number>
}

/** One of the files that the latest export wrote. */
/** What there is to see of a garment. A version changes when the thing does, and only then. */
export interface ViewOutline {
  bodyVersion: string
  stages: { stage: ViewStage; version: string }[]
  /** The version of the clip packs and the limits, which decide what a pose looks like. */
  motionVersion: string
}

/**
 * How deep in the body each vertex of each mesh is, in millimetres: negative where no skin shows, and zero where the
 * cloth is clear. On the body, skin that a gape band finds bare is infinitely deep.
 */
export interface ViewContacts {
  garment: Float32Array[]
  body: Float32Array[]
  /** The same depths for the stage that this one is compared with. */
  before?: Float32Array[]
}

/** What the deformer gives for a garment in one pose. */
export interface ViewPose {
  /** For each node of the rig and each swinging bone, the matrix from the rest pose to this one. */
  matrices: Float32Array
  /** The weights of the corrective shapes, by name. One that is absent is zero. */
  weights: Record<string, number>
}

export interface ViewFrame extends ViewPose {
  seconds: number
}

export interface IslandParts {
  islands: Pick<CensusIsland, 'index' | 'tris' | 'groups'>[]
  /** The islands that each cloth part takes. */
  parts: Record<string, number[]>
}

const pose: z.ZodType<PoseRef, PoseRef> = z.discriminatedUnion('source', [
  z.object({ source: z.literal('rest') }),
  z.object({ source: z.literal('clip'), clip: z.string(), seconds: z.number() }),
  z.object({ source: z.literal('synthetic'), name: z.string() }),
])
const stage = z.enum(VIEW_STAGES)
const staged = garmentRef.extend({ stage })
const mapping = z.record(z.string(), partSchema.pick({ type: true, islands: true, groups: true }))

export const viewportApi = defineArea('viewport', {
  outline: takes(garmentRef).returns<ViewOutline>(),
  body: takes(garmentRef).returns<ViewModel>(),
  /** Loads the garment at a stage. With `file`, it loads that one of the exported GLBs. */
  garment: takes(staged.extend({ file: z.string().max(255).optional() })).returns<ViewModel>(),
  /** The config's body with these corrections, which may be unsaved. */
  character: takes(garmentRef.extend({ corrections: characterSchema.optional() })).returns<Character>(),
  clipNames: takes(garmentRef).returns<string[]>(),
  /** Loads every frame of a clip that the game shows. */
  clip: takes(staged.extend({ clip: z.string() })).returns<ViewFrame[]>(),
  pose: takes(staged.extend({ pose, withContacts: z.boolean(), before: stage.optional() })).returns<
    ViewPose & { contacts?: ViewContacts }
  >(),
  /** Which islands these parts, which may be unsaved, would take. */
  islandParts: takes(garmentRef.extend({ parts: mapping })).returns<IslandParts>(),
  /** The span across the body that leaves out its arms, if they reach these heights. */
  betweenArms: takes(garmentRef.extend({ heights: band })).returns<[number, number] | undefined>(),
  /** Loads a mesh that has no config yet. */
  loose: takes(
    z.object({
      meshPath: pathText,
      bodyPath: pathText,
      align: alignSchema.optional(),
      refit: z.object({ fromBody: pathText.optional() }).optional(),
    }),
  ).returns<{
    body: ViewModel
    garment: ViewModel
  }>(),
  /** The latest report of each gate. */
  reports: takes(garmentRef).returns<GateReport[]>(),
  /** One of those reports' pictures. */
  picture: takes(garmentRef.extend({ path: pathText })).returns<Uint8Array>(),
  thumbnail: takes(garmentRef).returns<Uint8Array | undefined>(),
}).emits()
