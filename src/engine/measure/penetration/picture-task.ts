import { vec3 } from 'gl-matrix'
import type { Part, Vec3, Wearer } from '../../../shared/model'
import { Deformer } from '../../core/geometry/deformer'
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
export const POKE: Rgb = [236, 36, 40]
const TOUCHED: Rgb = [250, 168, 40]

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
  for (const face of frame.total.pokeFaces) paint(indices.subarray(face * 3, face * 3 + 3), POKE)
  if (failure.rule?.startsWith('max_exposed')) paint(frame.exposures[failure.part].vertices, POKE)

  const { at = [0, 0, 1], outward = [0, -1, 0] } = failure
  const scene: Scene = {
    objects: [
      {
        mesh: { positions: deformer.mesh(body.mesh), indices },
        color: SKIN,
        vertexPaint,
      },
      ...parts.map((part, index) => ({
        mesh: {
          positions: deformer.part(failure.without_correctives ? { ...part, driver: undefined } : part),
          indices: part.mesh.indices,
        },
        color: part.kind === 'bodyshell' ? SKIN : CLOTH[index % CLOTH.length],
      })),
    ],
    camera: { target: at, from: levelled(outward), height: VIEW_HEIGHT },
    markers: [{ kind: 'ring', at, radius: 0.06, color: POKE }],
    caption: `${frame.label}  ${failure.part}`,
  }
  return encodePng(await drawScene(scene, SIZE))
}

/** Looks along the skin's normal, but never from straight above or below, where a body is hard to read. */
function levelled([x, y, z]: Vec3): Vec3 {
  const from: Vec3 = [x, y - (Math.hypot(x, y) < 0.3 ? 0.5 : 0), z * 0.6]
  vec3.normalize(from, from)
  return from
}
