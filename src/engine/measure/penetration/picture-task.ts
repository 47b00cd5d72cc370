import { vec3 } from 'gl-matrix'
import type { Mesh, Part, Vec3, Wearer } from '../../../shared/model'
import { frameName } from '../../../shared/plain-names'
import { Deformer } from '../../core/geometry/deformer'
import { interpolate } from '../../core/geometry/triangle'
import { encodePng } from '../../core/image/image'
import { drawScene } from '../../core/render/draw'
import type { Rgb, Scene } from '../../core/render/scene'
import type { Task } from '../../core/threads/task'
import type { FrameFailure } from './verdict'

export const SIZE = { width: 420, height: 420 }
/** Metres from the top of the picture to its bottom: near enough to see the fault, wide enough to place it. */
export const VIEW_HEIGHT = 0.7
export const SKIN: Rgb = [226, 196, 172]
export const CLOTH: Rgb[] = [
  [74, 118, 168],
  [86, 148, 132],
  [128, 112, 172],
]
export const POKE_COLOR: Rgb = [236, 36, 40]
const TOUCHED: Rgb = [250, 168, 40]
const RING_RADIUS = 0.06
/** A hidden fault is shown by cutting away what lies this far in front of it or more, in metres. */
const CUT_FROM = 0.008

/** An item is a failure, and its output a PNG. */
export const pictureTask: Task<{ body: Wearer; parts: Part[]; failures: FrameFailure[] }, void, Uint8Array> = {
  name: 'picture',
  start:
    ({ body, parts, failures }) =>
    () =>
    (item) =>
      drawFailure(body, parts, failures[item]),
}

/** A PNG aimed at the fault, with the skin that shows painted red, skin over hidden cloth amber, and a ring round it. */
async function drawFailure(body: Wearer, parts: Part[], { frame, failure }: FrameFailure): Promise<Uint8Array> {
  const deformer = new Deformer(body.rig, frame.pose)
  const { indices } = body.mesh
  const vertexPaint = new Uint8Array((body.mesh.positions.length / 3) * 4)
  const paint = (vertices: Iterable<number>, color: Rgb): void => {
    for (const vertex of vertices) vertexPaint.set([...color, 230], vertex * 4)
  }
  for (const face of frame.total.touchedFaces) paint(indices.subarray(face * 3, face * 3 + 3), TOUCHED)
  for (const face of frame.total.pokeFaces) paint(indices.subarray(face * 3, face * 3 + 3), POKE_COLOR)
  if (failure.rule?.startsWith('max_exposed')) paint(frame.exposures[failure.part].vertices, POKE_COLOR)

  const { at = [0, 0, 1], outward = [0, -1, 0] } = failure
  const isGape = failure.rule?.startsWith('max_exposed')
  const isPoke = !isGape && frame.parts.some(({ fault }) => fault?.isPoke && vec3.dist(fault.at, at) < 0.001)
  // The way out of a poke is a free line of sight already. Anything else may lie behind skin or cloth.
  const from = isPoke ? outward : levelled(outward)
  const inView = (mesh: Mesh): Mesh => (isPoke ? mesh : cutAway(mesh, at, from))
  const scene: Scene = {
    objects: [
      { mesh: inView({ positions: deformer.mesh(body.mesh), indices }), color: SKIN, vertexPaint },
      ...parts.map((part, index) => ({
        mesh: inView({
          positions: deformer.part(failure.without_correctives ? { ...part, driver: undefined } : part),
          indices: part.mesh.indices,
        }),
        color: part.kind === 'bodyshell' ? SKIN : CLOTH[index % CLOTH.length],
      })),
    ],
    camera: { target: at, from, height: VIEW_HEIGHT },
    markers: [{ kind: 'ring', at, radius: RING_RADIUS, color: isPoke || isGape ? POKE_COLOR : TOUCHED }],
    caption: `${frameName(frame.label)}  ${failure.part}${isPoke || isGape ? '' : '  (hidden)'}`,
  }
  return encodePng(await drawScene(scene, SIZE))
}

/** The mesh without the faces that stand between the ring and the camera. */
function cutAway({ positions, indices }: Mesh, at: Vec3, from: Vec3): Mesh {
  const isInTheWay = (face: number): boolean => {
    const offset = [0, 1, 2].map((axis) => interpolate(positions, indices, face, 1 / 3, 1 / 3, axis) - at[axis])
    const ahead = vec3.dot(offset, from)
    return ahead > CUT_FROM && vec3.sqrLen(offset) - ahead ** 2 < RING_RADIUS ** 2
  }
  const isKept = new Uint8Array(indices.length / 3).map((_, face) => +!isInTheWay(face))
  return { positions, indices: indices.filter((_, corner) => isKept[(corner / 3) | 0] === 1) }
}

/** Looks along the skin's normal, but never from straight above or below, where a body is hard to read. */
function levelled([x, y, z]: Vec3): Vec3 {
  const from: Vec3 = [x, y - (Math.hypot(x, y) < 0.3 ? 0.5 : 0), z * 0.6]
  vec3.normalize(from, from)
  return from
}
