/**
 * The pose driver: the rule that turns a pose into the weights of a mesh's corrective shapes. It is stored as it is
 * here in each mesh node's glTF `extras`, under `DRIVER_KEY`. `core/geometry/drive.ts` and the Godot add-on evaluate it.
 */

export const DRIVER_KEY = 'garment_studio_driver'
export const DRIVER_VERSION = 1

type Direction = [number, number, number]

/** A unit vector that a pose gives: `axis`, fixed in `bone`, as it lies in the axes of the bone `frame`. */
export interface DriverInput {
  /** Without a bone, the input is the world's up direction, and `axis` is absent too. */
  bone?: string
  /** In the bone's own axes. */
  axis?: Direction
  frame: string
  /** What the squared distance between this input and a key's direction is multiplied by. */
  weight: number
}

/** An example pose and the shape that belongs to it. */
export interface DriverKey {
  /** The name of a morph target. The rest pose's key has none, and a mesh may lack the target that a key names. */
  target?: string
  /** One unit vector for each of the group's inputs. */
  directions: Direction[]
}

/**
 * Keys that share a total weight of one. A key's distance is the sum over the inputs of `weight` times the squared
 * distance between the two directions. Its share is `max(0, exp(least distance of the group - distance) - cutoff)`.
 */
export interface DriverGroup {
  inputs: DriverInput[]
  keys: DriverKey[]
}

export interface Driver {
  version: typeof DRIVER_VERSION
  /** Below 1. It keeps most weights at exactly zero, and a game pays only for the shapes that are not. */
  cutoff: number
  /** A group that names a bone which the skeleton lacks leaves its targets at zero. */
  groups: DriverGroup[]
}
