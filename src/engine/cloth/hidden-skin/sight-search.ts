/**
 * Looks for lines of sight from covered skin to the outside. A line that gets out is walked towards each face next to
 * its own, so that the search follows a thin shaft of sight to its end, much as in Wonka et al., "Guided Visibility
 * Sampling" (2006).
 */
import type { Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { gather } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { adjacencyOf, distanceBetween, edgesOf } from '../../core/geometry/topology'
import { nearerOnFace, SurfacePoint } from '../../core/geometry/triangle'
import { Random } from '../../core/random'
import { Openings } from './openings'
import { SightLines } from './sight-lines'

/** A face counts as seen when a line gets out from skin this near to it, in metres. */
const MARGIN = 0.008
/**
 * The lines cast in each round: for each unseen face, those aimed at an opening and those aimed at random; and in
 * total, those cast back through openings.
 */
const LINES = { aimed: 12, scattered: 1, backward: 400 }
/** The steps that a walk takes when it is new or has just moved, and in each later round. */
const STEPS = { fresh: 40, later: 3 }
/** How far a step varies its line, at least and at most. */
const JITTER = { least: 0.0003, most: 0.03 }
/** A walk that has moved this often in one go and not arrived is going round in circles. */
const MOST_MOVES = 32
/** How far off a line is aimed when it has no opening. */
const SCATTER_REACH = 0.15

/**
 * A walk moves a clear line of sight towards an unseen face. It holds the line's start on the skin and its aim from
 * there, which suit any similar pose.
 */
interface Walk {
  face: number
  u: number
  v: number
  aim: [number, number, number]
}

export class SightSearch {
  readonly lines: SightLines
  private readonly random = new Random()
  private readonly openings: Openings
  private readonly clothEdges: Uint32Array
  private readonly cornersAt: number[][]
  /** There is one walk for each corner of each face, since a face may be seen from several sides. */
  private readonly walks: (Walk | undefined)[]
  private readonly freshCorners: number[] = []
  private readonly nearest = new SurfacePoint()

  /** `isUnseen` has a mark for each face of `skin`, which is cleared when the face is seen. */
  constructor(
    skin: Mesh,
    cloth: Mesh,
    bare: Float32Array,
    private readonly isUnseen: Uint8Array,
  ) {
    this.lines = new SightLines(skin, cloth, this.random)
    this.openings = new Openings(this.lines.cloth, bare)
    this.clothEdges = edgesOf(adjacencyOf(this.lines.cloth))
    this.walks = Array.from(skin.indices, () => undefined)
    this.cornersAt = Array.from({ length: skin.positions.length / 3 }, () => [])
    skin.indices.forEach((vertex, corner) => {
      this.cornersAt[vertex].push(corner)
    })
  }

  private unseenFaces(): Uint32Array {
    return countUpTo(this.isUnseen.length).filter((face) => this.isUnseen[face] === 1)
  }

  /** Searches the pose that `lines.dressed` is in. */
  look(rounds: number): void {
    const { freshCorners } = this
    this.lines.refit()
    this.lookAtCrossings()
    for (let round = 0; round < rounds; round++) {
      this.openings.place(this.lines.skin, this.random)
      this.lookBackThroughOpenings()
      for (const face of this.unseenFaces()) this.lookFrom(face)
      for (let corner = freshCorners.pop(); corner !== undefined; corner = freshCorners.pop())
        this.walk(corner, STEPS.fresh)
    }
  }

  /**
   * Looks where an edge of the cloth crosses the skin, which finds skin that pokes through by less than a face's size.
   */
  private lookAtCrossings(): void {
    const { clothEdges, lines } = this
    const { positions, indices } = lines.dressed
    const faces = this.unseenFaces()
    const unseen = new Bvh({ positions, indices: gather(indices, 3, faces) })
    for (let i = 0; i < clothEdges.length; i += 2) {
      const length = distanceBetween(positions, clothEdges[i], clothEdges[i + 1])
      const a = clothEdges[i] * 3
      const b = clothEdges[i + 1] * 3
      const dx = (positions[b] - positions[a]) / length
      const dy = (positions[b + 1] - positions[a + 1]) / length
      const dz = (positions[b + 2] - positions[a + 2]) / length
      const along =
        length > 0 ? unseen.raycast(positions[a], positions[a + 1], positions[a + 2], dx, dy, dz, length) : 1
      if (along > length) continue
      const [x, y, z] = [positions[a] + dx * along, positions[a + 1] + dy * along, positions[a + 2] + dz * along]
      const face = faces[unseen.rayFace]
      lines.start.squared = Infinity
      nearerOnFace(positions, indices, face, x, y, z, lines.start)
      for (let line = 0; line < STEPS.fresh && this.isUnseen[face]; line++) {
        lines.aimNear(x, y, z, SCATTER_REACH)
        if (lines.getsOut()) this.see(face)
      }
    }
  }

  /** Finds the skin behind slits and buttonholes, which is near to few of the openings. */
  private lookBackThroughOpenings(): void {
    const { lines } = this
    for (let line = 0; line < LINES.backward; line++) {
      this.aimAtAnyOpening()
      if (lines.startBehindAim() && this.isUnseen[lines.start.face] && lines.getsOut()) this.see(lines.start.face)
    }
  }

  private aimAtAnyOpening(): void {
    const { points, count } = this.openings
    const at = this.random.below(count) * 3
    this.lines.aimNear(points[at], points[at + 1], points[at + 2], this.jitter() / 4)
  }

  private lookFrom(face: number): void {
    const { lines, isUnseen } = this
    for (let corner = face * 3; corner < face * 3 + 3; corner++) this.walk(corner, STEPS.later)
    for (let line = 0; line < LINES.aimed + LINES.scattered && isUnseen[face]; line++) {
      lines.startAnywhereOn(face)
      if (line < LINES.aimed) this.aimAtAnyOpening()
      else lines.aimNear(lines.start.x, lines.start.y, lines.start.z, SCATTER_REACH)
      if (lines.getsOut()) this.see(face)
    }
  }

  /** Moves a line that got out towards the corner's face, for as long as it still does. */
  private walk(corner: number, steps: number): void {
    const { lines, nearest, random } = this
    const { start } = lines
    const { positions, indices } = lines.dressed
    const face = (corner / 3) | 0
    let moves = 0
    for (let left = steps; left > 0 && this.isUnseen[face]; left--) {
      const walk = this.walks[corner]
      if (!walk) return
      lines.startAnywhereOn(face)
      const [toX, toY, toZ] = [start.x, start.y, start.z]
      lines.startAt(walk.face, walk.u, walk.v)
      const { x, y, z } = start
      const share = Math.min(1, 0.05 + 1.2 * random.next() ** 2)
      lines.skin.closest(x + (toX - x) * share, y + (toY - y) * share, z + (toZ - z) * share, Infinity, start)
      lines.aimNear(x + walk.aim[0], y + walk.aim[1], z + walk.aim[2], this.jitter())
      if (!lines.getsOut()) continue
      this.walks[corner] = this.currentLine()
      if (moves++ < MOST_MOVES) left = STEPS.fresh + 1
      nearest.squared = Infinity
      nearerOnFace(positions, indices, face, start.x, start.y, start.z, nearest)
      if (nearest.squared < MARGIN ** 2) this.see(face)
    }
  }

  private jitter(): number {
    return JITTER.least * (JITTER.most / JITTER.least) ** this.random.next()
  }

  private currentLine(): Walk {
    const { start, aim } = this.lines
    return { face: start.face, u: start.u, v: start.v, aim: [aim[0] - start.x, aim[1] - start.y, aim[2] - start.z] }
  }

  /** Clears the face's mark, and hands the line that got out to its neighbours. */
  private see(face: number): void {
    const line = this.currentLine()
    this.isUnseen[face] = 0
    for (const vertex of this.lines.dressed.indices.subarray(face * 3, face * 3 + 3)) {
      for (const corner of this.cornersAt[vertex]) {
        this.walks[corner] = line
        this.freshCorners.push(corner)
      }
    }
  }
}
