/**
 * The kinds of constraint. `OTHER_LIMB` is a second limb that touches the same cloth, and `KINDS` is the number of
 * kinds.
 */
export const [FLOOR, LIMB, OTHER_LIMB, OWN_SKIN, STRETCH, FOLD, KINDS] = [0, 1, 2, 3, 4, 5, 6]

/**
 * One constraint: a weighted sum of up to three posed vertices must move along a direction. Code that finds constraints
 * reuses one instance, so a listener must copy what it keeps.
 */
export class Ask {
  readonly vertices = new Int32Array(3)
  readonly shares = new Float64Array(3)
  /** A unit vector in the pose. */
  readonly direction = new Float64Array(3)
  /** How far the cloth must move along `direction`, in metres. It is negative if there is room to spare. */
  lack = 0.5
  weight = 0.5
  kind = LIMB
  /** The bone of the skin that is touched, or -1. */
  bone = -1

  /** Puts the constraint on a point of a face, or on a vertex when the three corners are the same. */
  at(a: number, b: number, c: number, u: number, v: number): void {
    const { vertices, shares } = this
    vertices[0] = a
    vertices[1] = b
    vertices[2] = c
    shares[0] = 1 - u - v
    shares[1] = u
    shares[2] = v
  }
}
