/**
 * Swinging cloth: chains of bones, the capsules that they rest on, and the settings of their motion. It is stored as it
 * is here in each mesh node's glTF `extras`, under `SWING_KEY`. `core/geometry/swing-solver.ts` and the Godot add-on
 * simulate it. Points and directions are those of the rest pose in engine space: metres, Z up.
 */
import type { Vec3 } from './model'

export const SWING_KEY = 'garment_studio_swing'
export const SWING_VERSION = 1

/** The axis of a limb or of a part of the trunk. Its radii are in each joint's `contacts`. */
export interface SwingCapsule {
  bone: string
  head: Vec3
  tail: Vec3
}

/** Where a chain hangs from: a point that is skinned to the body, as the cloth there is. */
export interface SwingRoot {
  at: Vec3
  bones: string[]
  weights: number[]
}

/** One bone of a chain. Its head is the chain's root, or the tail of the joint above it. */
export interface SwingJoint {
  bone: string
  tail: Vec3
  /** The unit normal of the cloth, away from the body. */
  outward: Vec3
  /** How far above the floor the tail stays. */
  clearance: number
  /** The capsules that the bone keeps off, each with the distance to keep from its head and from its tail. */
  contacts: [capsule: number, head: number, tail: number][]
  /** The farthest that the tail may be from that of the next chain's joint in its row. 0 leaves them unlinked. */
  link: number
}

export interface SwingMotion {
  /** In m/s². */
  gravity: number
  /** The rate at which speed is lost, per second. */
  drag: number
  /** From 0, for cloth that hangs straight down, to 1, for cloth that keeps its angle to the `anchor`. */
  stiffness: number
  /** The share of the character's movement through the world that the cloth feels. */
  inertia: number
}

export interface Swing extends SwingMotion {
  version: typeof SWING_VERSION
  /** The bone whose turns the chains follow: the pelvis for a skirt, and the chest for a cape. */
  anchor: string
  /**
   * Capsules are this many metres thicker on the side away from the cloth, so that a limb which has passed a chain
   * still pushes it outward. It is 0 for strands, which a limb may pass.
   */
  wrap: number
  floor: number
  capsules: SwingCapsule[]
  roots: SwingRoot[]
  /** Row by row from the top, with one joint for each root in a row. The last chain's next is the first. */
  joints: SwingJoint[]
}
