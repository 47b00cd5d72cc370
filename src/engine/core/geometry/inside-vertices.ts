import type { Mesh } from '../../../shared/model'
import type { Solid } from './solid'
import { adjacencyOf } from './topology'

const UNKNOWN = 2

/**
 * Finds the vertices of a mesh that are inside a solid, in one pose after another. An edge changes side only where it
 * crosses the solid's surface, so one query labels a whole region between crossings.
 */
export class InsideVertices {
  /** After `update`: 1 for each vertex that is inside, and 0 for the others. */
  readonly isInside: Uint8Array
  private readonly starts: Uint32Array
  private readonly neighbours: Uint32Array
  /** Marks the corners of the faces that cross the surface. */
  private readonly isAtCrossing: Uint8Array
  private readonly pending: Uint32Array
  private readonly point = new Float64Array(3)

  constructor(mesh: Mesh) {
    const { starts, neighbours } = adjacencyOf(mesh)
    this.starts = starts
    this.neighbours = neighbours
    this.isInside = new Uint8Array(starts.length - 1)
    this.isAtCrossing = new Uint8Array(this.isInside.length)
    this.pending = new Uint32Array(this.isInside.length)
  }

  /** `crossed` is what `crossedFaces` gives for the solid and this pose of the mesh. */
  update({ positions, indices }: Mesh, solid: Solid, crossed: number[]): void {
    const { isInside, isAtCrossing, point } = this
    isInside.fill(UNKNOWN)
    // An edge can enter an open solid without crossing a face.
    isAtCrossing.fill(solid.isClosed ? 0 : 1)
    for (let pair = 1; pair < crossed.length; pair += 2)
      for (let corner = 0; corner < 3; corner++) isAtCrossing[indices[crossed[pair] * 3 + corner]] = 1
    for (let seed = isInside.indexOf(UNKNOWN); seed >= 0; seed = isInside.indexOf(UNKNOWN, seed)) {
      for (let axis = 0; axis < 3; axis++) point[axis] = positions[seed * 3 + axis]
      isInside[seed] = +solid.containsPoint(point)
      this.spreadFrom(seed)
    }
  }

  private spreadFrom(seed: number): void {
    const { isInside, isAtCrossing, starts, neighbours, pending } = this
    const side = isInside[seed]
    pending[0] = seed
    for (let top = 1; top > 0; ) {
      const vertex = pending[--top]
      const mayCross = isAtCrossing[vertex]
      for (let i = starts[vertex], end = starts[vertex + 1]; i < end; i++) {
        const next = neighbours[i]
        if (isInside[next] !== UNKNOWN || (mayCross & isAtCrossing[next]) !== 0) continue
        isInside[next] = side
        pending[top++] = next
      }
    }
  }
}
