/** Compares a garment with its source, and draws the two side by side where they differ too much. */
import { counted } from '../../../shared/counted'
import type { LikenessMetrics } from '../../../shared/likeness'
import type { Garment, Mesh, Vec3 } from '../../../shared/model'
import type { GateFailure } from '../../../shared/reports'
import { Bvh } from '../../core/geometry/bvh'
import { boundsOf, mergeMeshes } from '../../core/geometry/mesh'
import { SurfacePoint } from '../../core/geometry/triangle'
import type { Image } from '../../core/image/image'
import { frameBounds } from '../../core/render/camera'
import type { Marker, Rgb, Scene } from '../../core/render/scene'
import { measureBend } from './bend'
import { type Drawn, pictureDifference, sceneObjects, VIEWS } from './picture-difference'
import { comparePieces } from './pieces'
import { sideBySide } from './side-by-side'

/** The same parts, in the same order, at three stages. */
export interface LikenessCheck {
  /** As the source has them, only scaled and moved. They have the faces of `fitted`. */
  source: Garment
  fitted: Garment
  /** After the fit and any edit by hand, and then after reduction and any bake. */
  dense: Garment
  reduced: Garment
  isBaked: boolean
  /** The joints about which a refit raised the arms. */
  shoulders: Vec3[]
  limits: LikenessMetrics['limits']
}

export interface LikenessFault extends Pick<GateFailure, 'part' | 'detail'> {
  rule: keyof LikenessMetrics['limits']
  draw(): Promise<Image>
}

/** In metres: how far a dropped piece may have stood off the cloth, without a bake and with one. */
const FLATNESS = { plain: 0.003, baked: 0.015 }
const RED: Rgb = [226, 48, 40]
const MOST_RINGS = 60

export async function checkLikeness(
  check: LikenessCheck,
): Promise<{ metrics: LikenessMetrics; faults: LikenessFault[] }> {
  const { source, fitted, dense, reduced, limits } = check
  const [unbent, bent, denseMesh] = [source, fitted, dense].map(merged)
  const bend = measureBend(unbent.positions, bent, check.shoulders)
  const pieces = comparePieces({
    unbent: dense === fitted ? unbent.positions : denseMesh.positions,
    dense: denseMesh,
    reduced: merged(reduced),
    flatness: check.isBaked ? FLATNESS.baked : FLATNESS.plain,
  })
  const pictures = await pictureDifference(dense, reduced)
  const metrics: LikenessMetrics = {
    mean_bend: Number(bend.mean.toFixed(2)),
    worst_bend: Number(bend.worst.toFixed(2)),
    pieces: pieces.count,
    lost_pieces: pieces.lost.length,
    floating_pieces: pieces.floating.length,
    picture_difference: Number(pictures.difference.toFixed(4)),
    limits,
  }

  const faults: LikenessFault[] = []
  if (metrics.worst_bend > limits.max_bend) {
    faults.push({
      part: partAt(fitted, bend.at),
      rule: 'max_bend',
      detail: `a patch is stretched or squeezed ${metrics.worst_bend} times (limit ${limits.max_bend})`,
      draw: () => drawPair(source, fitted, 'Fitted', [bend.at], 0.06),
    })
  }
  if (metrics.lost_pieces > limits.max_lost_pieces) {
    faults.push({
      part: partAt(dense, pieces.lost[0]),
      rule: 'max_lost_pieces',
      detail: `${metrics.lost_pieces} of ${counted(pieces.count, 'piece')} lost (limit ${limits.max_lost_pieces})`,
      draw: () => drawPair(dense, reduced, 'Reduced', pieces.lost, 0.008),
    })
  }
  if (metrics.floating_pieces > limits.max_floating_pieces) {
    faults.push({
      part: partAt(reduced, pieces.floating[0]),
      rule: 'max_floating_pieces',
      detail: `${counted(metrics.floating_pieces, 'piece')} left floating (limit ${limits.max_floating_pieces})`,
      draw: () => drawPair(source, reduced, 'Reduced', pieces.floating, 0.02),
    })
  }
  if (metrics.picture_difference > limits.max_picture_difference) {
    const worst = pictures.views.reduce((most, view) => (view.difference > most.difference ? view : most))
    faults.push({
      part: dense.parts.map(({ name }) => name).join(', '),
      rule: 'max_picture_difference',
      detail: `pictures differ by ${metrics.picture_difference} (limit ${limits.max_picture_difference})`,
      draw: () => drawPair(dense, reduced, 'Reduced', [], 0, worst.camera.from),
    })
  }
  return { metrics, faults }
}

const merged = ({ parts }: Drawn): Mesh => mergeMeshes(parts.map(({ mesh }) => mesh))

function partAt({ parts }: Garment, point: Vec3): string {
  const hit = new SurfacePoint()
  const distances = parts.map(({ mesh }) => (new Bvh(mesh).closest(...point, Infinity, hit) ? hit.distance : Infinity))
  return parts[distances.indexOf(Math.min(...distances))].name
}

/** Rings those of the `places` that the camera sees. Without `given`, it looks from where it sees the most. */
async function drawPair(
  before: Drawn,
  after: Drawn,
  caption: string,
  places: Vec3[],
  radius: number,
  given?: Vec3,
): Promise<Image> {
  const cloth = new Bvh(merged(after))
  const seenFrom = (from: Vec3): Vec3[] =>
    places.filter(
      ([x, y, z]) => !cloth.blocks(x + from[0] * radius, y + from[1] * radius, z + from[2] * radius, ...from, Infinity),
    )
  const from = given ?? VIEWS.reduce((best, view) => (seenFrom(view).length > seenFrom(best).length ? view : best))
  const seen = seenFrom(from)
  const markers = (seen.length > 0 ? seen : places)
    .filter((_, index, all) => index % Math.ceil(all.length / MOST_RINGS) === 0)
    .map((at): Marker => ({ kind: 'ring', at, radius, color: RED }))
  const camera = frameBounds(
    boundsOf(merged({ ...after, parts: [...before.parts, ...after.parts] }).positions),
    from,
    1,
  )
  const scenes: Scene[] = [
    { objects: await sceneObjects(before), camera, caption: 'Source' },
    { objects: await sceneObjects(after), camera, caption, markers },
  ]
  return sideBySide(scenes)
}
