/** What a move is asked for. `OTHER_LIMB` is a second limb at the same cloth, and `KINDS` counts the kinds. */
export const [FLOOR, LIMB, OTHER_LIMB, OWN_SKIN, STRETCH, FOLD, KINDS] = [0, 1, 2, 3, 4, 5, 6]

/** A move that is asked of a blend of up to three posed vertices. Whoever finds constraints fills one in and reuses it. */
export class Ask {
  readonly vertices = new Int32Array(3)
  readonly shares = new Float64Array(3)
  /** A unit vector in the pose. */
  readonly direction = new Float64Array(3)
  /** The metres to move along it, negative if there is room to spare. */
  lack = 0.5
  weight = 0.5
  kind = LIMB
  /** The bone of the skin that is touched, or -1. */
  bone = -1

  /** Names a point of a face, or a vertex when the corners are the same. */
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
