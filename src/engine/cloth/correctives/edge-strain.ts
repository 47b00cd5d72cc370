/** Finds the edges of posed cloth that are too long, and those that it folds over. */
import { linkEdges } from '../../core/geometry/edge-links'
import { countUpTo } from '../../core/geometry/join'
import { faceAreaVectors } from '../../core/geometry/mesh'
import { edgeLength } from '../../core/geometry/topology'
import { Ask, FOLD, STRETCH } from '../contact/ask'
import type { PosedCloth } from '../contact/posed-cloth'
import type { WornCloth } from '../contact/worn-cloth'

/**
 * An edge may stretch to the ratio `free`, and by `share` of what plain skinning stretches it beyond that. It gets a
 * constraint of this `weight` from the ratio `watched`, before it is too long. Strands and capes are `firm`, since no
 * stride has to stretch them.
 */
const STRAINS = {
  usual: { watched: 1.215, free: 1.35, share: 0.85, weight: 0.35 },
  firm: { watched: 1.04, free: 1.12, share: 0.4, weight: 5 },
}
/** Stretch is a ratio, so an edge counts for more the shorter it is than this many metres, down to the shortest. */
const EDGE = { typical: 0.025, shortest: 0.008 }
/**
 * Cosines between neighbouring faces' normals. A pair that is above `smooth` at rest should stay above `most`, and gets
 * a constraint once it falls below `watched`.
 */
const BEND = { smooth: 0.3, most: 0.3, watched: 0.5 }
const FOLD_WEIGHT = 0.4

export class EdgeStrain {
  private readonly ask = new Ask()
  private readonly strain: typeof STRAINS.usual
  private readonly restLengths: Float32Array
  /** For each edge between two faces that meet smoothly at rest: its ends, then the far corner of each face. */
  private readonly hinges: Uint32Array

  constructor(
    private readonly cloth: WornCloth,
    private readonly posed: PosedCloth,
    private readonly add: (ask: Ask) => void,
  ) {
    const { mesh, graph } = cloth
    const { indices, positions } = mesh
    const isFirm = mesh.swing?.pieces.every(({ firm, joints }) => firm || joints.every(({ link }) => link === 0))
    this.strain = isFirm ? STRAINS.firm : STRAINS.usual
    this.restLengths = new Float32Array(graph.edges.length / 2).map((_, edge) =>
      edgeLength(positions, graph.edges, edge),
    )
    const across = new Int32Array(indices.length)
    linkEdges(indices, positions.length / 3, countUpTo(across.length), across)
    const normals = faceAreaVectors(mesh)
    const hinges: number[] = []
    const after = (corner: number, steps: number): number => indices[corner - (corner % 3) + ((corner + steps) % 3)]
    for (const [corner, other] of across.entries()) {
      if (other <= corner) continue
      const [a, b] = [corner, other].map((own) => normals.subarray(own - (own % 3), own - (own % 3) + 3))
      if (a[0] * b[0] + a[1] * b[1] + a[2] * b[2] > BEND.smooth * Math.hypot(...a) * Math.hypot(...b))
        hinges.push(indices[corner], after(corner, 1), after(corner, 2), after(other, 2))
    }
    this.hinges = Uint32Array.from(hinges)
  }

  /** Passes a constraint to `add` for each edge that is nearly too long, or nearly folded, in the present pose. */
  find(): void {
    for (let edge = 0; edge < this.restLengths.length; edge++) this.testLength(edge)
    for (let hinge = 0; hinge < this.hinges.length; hinge += 4) this.testBend(hinge)
  }

  private testLength(edge: number): void {
    const { ask, strain } = this
    const { edges } = this.cloth.graph
    const { positions, skinned } = this.posed
    const rest = this.restLengths[edge]
    const free = rest * strain.free
    const a = edges[edge * 2]
    const b = edges[edge * 2 + 1]
    const x = positions[b * 3] - positions[a * 3]
    const y = positions[b * 3 + 1] - positions[a * 3 + 1]
    const z = positions[b * 3 + 2] - positions[a * 3 + 2]
    const squared = x * x + y * y + z * z
    if (squared <= (rest * strain.watched) ** 2) return
    const length = Math.sqrt(squared)
    const most = free + strain.share * Math.max(0, edgeLength(skinned, edges, edge) - free)
    const scale = EDGE.typical / Math.max(EDGE.shortest, rest)
    ask.at(a, b, b, 0, 0)
    ask.direction[0] = x / length
    ask.direction[1] = y / length
    ask.direction[2] = z / length
    ask.shares[0] = scale
    ask.shares[1] = -scale
    ask.lack = (length - most) * scale
    ask.weight = strain.weight
    ask.kind = STRETCH
    this.add(ask)
  }

  /** A fold opens when each far corner moves away from the other, relative to its foot on the edge. */
  private testBend(hinge: number): void {
    const { ask, hinges } = this
    const { positions } = this.posed
    const a = hinges[hinge] * 3
    const b = hinges[hinge + 1] * 3
    const c = hinges[hinge + 2] * 3
    const d = hinges[hinge + 3] * 3
    const ex = positions[b] - positions[a]
    const ey = positions[b + 1] - positions[a + 1]
    const ez = positions[b + 2] - positions[a + 2]
    let cx = positions[c] - positions[a]
    let cy = positions[c + 1] - positions[a + 1]
    let cz = positions[c + 2] - positions[a + 2]
    let dx = positions[d] - positions[a]
    let dy = positions[d + 1] - positions[a + 1]
    let dz = positions[d + 2] - positions[a + 2]
    const squared = ex * ex + ey * ey + ez * ez + 1e-14
    const footC = (cx * ex + cy * ey + cz * ez) / squared
    const footD = (dx * ex + dy * ey + dz * ez) / squared
    cx -= footC * ex
    cy -= footC * ey
    cz -= footC * ez
    dx -= footD * ex
    dy -= footD * ey
    dz -= footD * ez
    const heightC = Math.sqrt(cx * cx + cy * cy + cz * cz) + 1e-9
    const heightD = Math.sqrt(dx * dx + dy * dy + dz * dz) + 1e-9
    const cosine = -(cx * dx + cy * dy + cz * dz) / (heightC * heightD)
    if (cosine > BEND.watched) return
    // The corner that is nearer the edge turns most for the least move, so the constraint is put on that corner.
    const isC = heightC < heightD
    const foot = Math.min(1.5, Math.max(-0.5, isC ? footC : footD))
    const scale = -1 / (isC ? heightD : heightC)
    ask.direction[0] = scale * (isC ? dx : cx)
    ask.direction[1] = scale * (isC ? dy : cy)
    ask.direction[2] = scale * (isC ? dz : cz)
    ask.at(hinges[hinge + (isC ? 2 : 3)], hinges[hinge], hinges[hinge + 1], foot - 1, -foot)
    ask.shares[0] = 1
    ask.lack = (BEND.most - cosine) * Math.min(heightC, heightD)
    ask.weight = FOLD_WEIGHT
    ask.kind = FOLD
    this.add(ask)
  }
}
