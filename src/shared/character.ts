/** What is known about a body beyond its triangles: its units, its facing, its humanoid bones and which meshes are skin. */

/** The bones that the engine needs to know, by VRM's names. The spine, neck, collars and fingers follow from them. */
export const HUMAN_BONES = [
  'hips',
  'head',
  'leftUpperArm',
  'leftLowerArm',
  'leftHand',
  'rightUpperArm',
  'rightLowerArm',
  'rightHand',
  'leftUpperLeg',
  'leftLowerLeg',
  'leftFoot',
  'rightUpperLeg',
  'rightLowerLeg',
  'rightFoot',
] as const
export type HumanBone = (typeof HUMAN_BONES)[number]

/** A rig's node for each bone that it has. */
export type BoneMap = Partial<Record<HumanBone, number>>

export const AXES = ['+x', '-x', '+y', '-y', '+z', '-z'] as const
export type Axis = (typeof AXES)[number]

/** How a body stands in its file, in glTF's axes. */
export interface Placement {
  metres_per_unit: number
  up: Axis
  /** The turn about the up axis, anticlockwise from above, from glTF's front (+Z) to the body's. 90 is +X. */
  facing_deg: number
}

/** The `character` block of a config. What it leaves out is worked out from the body. */
export interface CharacterCorrections extends Partial<Placement> {
  bones?: Partial<Record<HumanBone, string>>
  /** Whether a mesh is skin, by its name, its material's, or both as `mesh/material`. */
  skin?: Record<string, boolean>
}

/** The faces of one of the body's meshes that have one material. */
export interface BodySurface {
  /** Its key in `character.skin`. */
  name: string
  triangles: number
  isSkin: boolean
  /** A phrase that says why, such as "named as hair". Plain skin has none. */
  reason?: string
}

export type BoneSource = 'config' | 'vrm' | 'name' | 'shape'

export interface Character extends Placement {
  height_m: number
  bones: Partial<Record<HumanBone, { name: string; source: BoneSource }>>
  /** The names that a bone can be corrected to. */
  joints: string[]
  surfaces: BodySurface[]
  sliders: string[]
}
