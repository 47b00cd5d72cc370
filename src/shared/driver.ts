/**
 * The pose driver: the rule that turns a pose into the weights of a mesh's corrective shapes. It is stored as it is
 * here in each mesh node's glTF `extras`, under `DRIVER_KEY`. `core/geometry/drive.ts` and the Godot add-on evaluate it.
 */
import * as z from 'zod'

export const DRIVER_KEY = 'garment_studio_driver'
export const DRIVER_VERSION = 1
/** The names of all corrective shapes start with this. */
export const SHAPE_PREFIX = 'corrective_'

const direction = z.tuple([z.number(), z.number(), z.number()])

/** A unit vector that a pose gives: `axis`, fixed in `bone`, as it lies in the axes of the bone `frame`. */
const inputSchema = z.object({
  /** Without a bone, the input is the world's up direction, and `axis` is absent too. */
  bone: z.string().optional(),
  /** In the bone's own axes. */
  axis: direction.optional(),
  frame: z.string(),
  /** What the squared distance between this input and a key's direction is multiplied by. */
  weight: z.number().min(0),
})

/** An example pose and the shape that belongs to it. */
const keySchema = z.object({
  /** The name of a morph target. The rest pose's key has none, and a mesh may lack the target that a key names. */
  target: z.string().optional(),
  /** One vector for each of the group's inputs. It is a unit vector, except in the groups of touch-ups. */
  directions: z.array(direction),
})

/**
 * Keys that share a total weight of one. A key's distance is the sum over the inputs of `weight` times the squared
 * distance between the two directions. Its share is `max(0, exp(least distance of the group - distance) - cutoff)`.
 */
const groupSchema = z
  .object({ inputs: z.array(inputSchema).max(64), keys: z.array(keySchema).max(1024) })
  .refine(({ inputs, keys }) => keys.every(({ directions }) => directions.length === inputs.length))

export const driverSchema = z.object({
  version: z.literal(DRIVER_VERSION),
  /** The cutoff keeps most weights at exactly zero, which saves the game from applying those shapes. */
  cutoff: z.number().min(0).lt(1),
  /** A group that names a bone which the skeleton lacks leaves its targets at zero. */
  groups: z.array(groupSchema).max(64),
})

export type DriverInput = z.infer<typeof inputSchema>
export type DriverGroup = z.infer<typeof groupSchema>
export type Driver = z.infer<typeof driverSchema>
