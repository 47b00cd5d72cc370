/**
 * Swinging cloth: chains of bones, what steers and stops them, and the settings of their motion. It is stored as it is
 * here in each mesh node's glTF `extras`, under `SWING_KEY`. `core/geometry/swing-solver.ts` and the Godot add-on
 * simulate it. Points and directions are those of the rest pose in engine space: metres, Z up.
 */
import * as z from 'zod'

export const SWING_KEY = 'garment_studio_swing'
export const SWING_VERSION = 1
/** The most bones that swing in one garment. */
export const MOST_SWING_BONES = 64

const point = z.tuple([z.number(), z.number(), z.number()])

/** A point that is skinned to the body's bones. */
const pinSchema = z
  .object({ at: point, bones: z.array(z.string()).min(1), weights: z.array(z.number()) })
  .refine(({ bones, weights }) => bones.length === weights.length)

/** A limb or a part of the trunk. `radius` is its mean, for display and export; each contact has radii of its own. */
const capsuleSchema = z.object({ bone: z.string(), head: point, tail: point, radius: z.number() })

const contactSchema = z.object({
  capsule: z.number().int().min(0),
  /** The distance to keep from the capsule's head, and from its tail. */
  radii: z.tuple([z.number(), z.number()]),
  /** The capsule is this much thicker on its side away from the cloth, so that a fast limb still pushes it outward. */
  wrap: z.number(),
})

/** A point on a leg. A bone that would hang on the body's side of it points at it instead. */
const aimSchema = z.object({
  pin: pinSchema,
  /** From 0 to 1. The far leg's aims are weaker than the near leg's. */
  strength: z.number(),
  /** For a heel, the distance past which the cloth is too short to meet it. 0 for the point under the bone itself. */
  reach: z.number(),
  /** The bone's length over its distance from the aim, which it keeps. 0 keeps its length instead. */
  scale: z.number(),
})

/** One bone of a chain. Its head is the chain's root, or the tail of the joint above it. */
const jointSchema = z.object({
  bone: z.string(),
  tail: point,
  /** The unit normal of the cloth, away from the body. */
  outward: point,
  /** How far above the floor the tail stays. */
  clearance: z.number(),
  /** Aims, then contacts, are applied in order, so the last of each matters most. */
  aims: z.array(aimSchema),
  contacts: z.array(contactSchema),
  /** The farthest that the tail may be from that of the next chain's joint in its row. 0 leaves them unlinked. */
  link: z.number(),
})

/** A bone at a hip joint that turns with the thigh, except that it stops where the thigh swings away from its side. */
const hipBoneSchema = z.object({
  bone: z.string(),
  thigh: z.string(),
  at: point,
  /** -1 for the front, and 1 for the back. */
  side: z.literal([-1, 1]),
})

const motionSchema = z.object({
  /** In m/s². */
  gravity: z.number(),
  /** The rate at which speed is lost, per second. */
  drag: z.number(),
  /** From 0, for cloth that hangs straight down, to 1, for cloth that keeps its angle to the `anchor`. */
  stiffness: z.number(),
  /** The farthest that a bone swings from where it would come to rest, in radians. */
  sway: z.number(),
  /** The share of the wind of the character's movement through the world that the cloth feels. */
  inertia: z.number(),
})

/** A skirt, a cape or a set of strands. */
const pieceSchema = motionSchema
  .extend({
    /** The bone whose turns the chains follow: the pelvis for a skirt, and the chest for a cape. */
    anchor: z.string(),
    /** The pelvis, whose tilt says whether the body is upright or lying. */
    hips: z.string(),
    thighs: z.array(z.string()),
    /** Firm cloth hardly shears or creases, and its links have the last word. In other cloth the capsules have. */
    firm: z.boolean(),
    /** The height of the floor. */
    floor: z.number(),
    capsules: z.array(capsuleSchema),
    /** Cloth and pins may be skinned to these. */
    hipBones: z.array(hipBoneSchema),
    roots: z.array(pinSchema).min(1),
    /** Row by row from the top, with one joint for each root in a row. The last chain's next is the first. */
    joints: z.array(jointSchema).min(1).max(MOST_SWING_BONES),
  })
  .refine(({ hipBones, thighs }) => hipBones.every(({ thigh }) => thighs.includes(thigh)))
  .refine(({ joints, roots }) => joints.length % roots.length === 0)
  .refine(({ joints, capsules }) =>
    joints.every(({ contacts }) => contacts.every((own) => own.capsule < capsules.length)),
  )

export const swingSchema = z.object({ version: z.literal(SWING_VERSION), pieces: z.array(pieceSchema).min(1) })

export type Swing = z.infer<typeof swingSchema>
export type SwingPiece = z.infer<typeof pieceSchema>
export type SwingMotion = z.infer<typeof motionSchema>
export type SwingJoint = z.infer<typeof jointSchema>
export type SwingAim = z.infer<typeof aimSchema>
export type SwingContact = z.infer<typeof contactSchema>
export type SwingCapsule = z.infer<typeof capsuleSchema>
export type SwingHipBone = z.infer<typeof hipBoneSchema>
export type SwingPin = z.infer<typeof pinSchema>

/** The bones that the solver moves: every piece's joints, and then every piece's hip bones. */
export function swingBoneNames({ pieces }: Swing): string[] {
  return [...pieces.flatMap(({ joints }) => joints), ...pieces.flatMap(({ hipBones }) => hipBones)].map(
    ({ bone }) => bone,
  )
}
