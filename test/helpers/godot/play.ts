/** Wears garments in real Godot with the add-on's `garments.gd`, and steps the body through poses, one a frame. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PNG } from 'pngjs'
import { framingOf, packPoses } from '../../../src/engine/adapters/godot/bed-poses'
import { poseInFile } from '../../../src/engine/core/geometry/rigify'
import { packageRoot } from '../../../src/engine/package-paths'
import type { Mesh, Pose, Rig, Vec3 } from '../../../src/shared/model'
import { runInGodot } from './run'

export { hasGodot } from './run'

export interface Take {
  /** One for each frame. Takes follow each other with no reset. */
  poses: Pose[]
  /** Where the character stands in each frame, in engine space. */
  places?: Vec3[]
  /** Values for the body's blend shapes, by name. */
  sliders?: Record<string, number>
  /** The frames to draw, each from four sides. Software drawing is slow, so ask for few. */
  pictures?: number[]
}

export interface Play {
  /** GLBs, as paths or bytes. */
  body: string | Uint8Array
  garments: (string | Uint8Array)[]
  /** The body's rig, to which the poses belong. */
  rig: Rig
  takes: Take[]
  fps?: 30 | 60
  /** Of one view, in pixels. */
  size?: [number, number]
}

/** In engine space, with the vertices as Godot has them: split at seams, one surface after another. */
export interface PosedMesh extends Mesh {
  name: string
  shapeWeights: Record<string, number>
}

export async function playInGodot({ body, garments, rig, takes, fps = 60, size = [256, 384] }: Play) {
  const bytes = (glb: string | Uint8Array) => (typeof glb === 'string' ? readFileSync(glb) : glb)
  const job = {
    ...{ fps, size, bones: rig.names, garments: garments.map((_, i) => `res://garment-${i}.glb`) },
    takes: takes.map(({ poses, places, sliders = {}, pictures = [] }) => ({
      ...{ sliders, frames: poses.length },
      places: poses.map((_, i) => (places ? [places[i][0], places[i][2], -places[i][1]] : [0, 0, 0])),
      pictures: Object.fromEntries(pictures.map((frame) => [frame, framingOf(rig, poses[frame], size[0] / size[1])])),
    })),
  }
  const { file, stdout } = await runInGodot({
    script: readFileSync(join(packageRoot, 'test', 'helpers', 'godot', 'play.gd'), 'utf8'),
    draw: takes.some(({ pictures }) => pictures?.length),
    files: {
      ...{ 'job.json': JSON.stringify(job), 'body.glb': bytes(body) },
      ...Object.fromEntries(garments.map((glb, i) => [`garment-${i}.glb`, bytes(glb)])),
      ...Object.fromEntries(
        takes.map(({ poses }, i) => [`poses-${i}.bin`, packPoses(poses.map((pose) => poseInFile(rig, pose)))]),
      ),
    },
  })
  const meshes = (JSON.parse(file('meshes.json').toString()) as PrintedMesh[]).map(decodeMesh)
  const stride = meshes.reduce((sum, mesh) => sum + mesh.floats, 0)
  const records = takes.map((_, take) => floats(file(`take-${take}.bin`)))
  const picture = (take: number, frame: number) => file(`picture-${take}-${frame}.png`)
  return {
    ...{ stdout, picture },
    /** The garments' meshes before any shape or pose. */
    rest: meshes.map(({ name, positions, indices }) => ({ name, indices, positions: toEngine(positions.slice()) })),
    /** The garments' meshes, from the bone poses and shape weights that Godot had in a frame. */
    posed(take: number, frame: number): PosedMesh[] {
      let end = frame * stride
      return meshes.map((mesh) => {
        end += mesh.floats
        return deform(mesh, records[take].subarray(end - mesh.floats, end))
      })
    },
    /** Every picture as one PNG, with `columns` frames of four views in a row. */
    contactSheet: (columns = 2) =>
      sheetOf(
        takes.flatMap(({ pictures = [] }, take) => pictures.map((frame) => PNG.sync.read(picture(take, frame)))),
        columns,
      ),
  }
}

/** For each of Godot's vertices, the nearest of ours. Both are at rest. */
export function matchVertices(godot: Float32Array, ours: Float32Array): Uint32Array {
  return Uint32Array.from({ length: godot.length / 3 }, (_, vertex) => {
    let [best, least] = [0, Infinity]
    const [x, y, z] = godot.subarray(vertex * 3, vertex * 3 + 3)
    for (let at = 0; at < ours.length; at += 3) {
      const distance = (ours[at] - x) ** 2 + (ours[at + 1] - y) ** 2 + (ours[at + 2] - z) ** 2
      if (distance < least) [best, least] = [at / 3, distance]
    }
    return best
  })
}

/** The largest distance between Godot's vertices and their matches among ours. */
export function largestGapMm(godot: Float32Array, ours: Float32Array, matches: Uint32Array): number {
  const gap = (own: number, vertex: number) =>
    Math.hypot(...[0, 1, 2].map((axis) => godot[vertex * 3 + axis] - ours[own * 3 + axis]))
  return 1000 * matches.reduce((worst, own, vertex) => Math.max(worst, gap(own, vertex)), 0)
}

const floats = (bytes: Uint8Array) => new Float32Array(Uint8Array.from(bytes).buffer)

/** As play.gd prints it, with its arrays in base64. */
interface PrintedMesh {
  name: string
  shapes: string[]
  binds: number
  surfaces: { positions: string; indices: string; joints: string; weights: string; shapes: string[] }[]
}

function decodeMesh({ name, surfaces, shapes: shapeNames, binds }: PrintedMesh) {
  const joined = (pick: (surface: PrintedMesh['surfaces'][number]) => string) =>
    floats(Buffer.concat(surfaces.map((surface) => Buffer.from(pick(surface), 'base64'))))
  let first = 0
  const indices = surfaces.flatMap((surface) => {
    const own = new Uint32Array(floats(Buffer.from(surface.indices, 'base64')).buffer).map((index) => index + first)
    first += Buffer.byteLength(surface.positions, 'base64') / 12
    // Godot winds its faces the other way round.
    return Array.from(own, (_, corner) => own[corner + [0, 1, -1][corner % 3]])
  })
  return {
    ...{ name, shapeNames, binds, floats: binds * 12 + shapeNames.length, indices: Uint32Array.from(indices) },
    positions: joined((surface) => surface.positions),
    joints: new Int32Array(joined((surface) => surface.joints).buffer),
    weights: joined((surface) => surface.weights),
    shapes: shapeNames.map((_, shape) => joined((surface) => surface.shapes[shape])),
  }
}

/** What Godot's skinning shader does. It shares no code with the engine's deformer, which it is compared with. */
function deform(
  { name, positions, indices, joints, weights, shapes, shapeNames, binds }: ReturnType<typeof decodeMesh>,
  record: Float32Array,
): PosedMesh {
  const shaped = Float64Array.from(positions)
  const values = record.subarray(binds * 12)
  for (const [shape, target] of shapes.entries())
    if (values[shape]) for (let i = 0; i < shaped.length; i++) shaped[i] += values[shape] * (target[i] - positions[i])
  const posed = new Float32Array(positions.length)
  const influences = (3 * joints.length) / positions.length
  for (let slot = 0; slot < joints.length; slot++) {
    const at = Math.floor(slot / influences) * 3
    for (let axis = 0, m = joints[slot] * 12; axis < 3; axis++, m++) {
      const moved = record[m] * shaped[at] + record[m + 3] * shaped[at + 1] + record[m + 6] * shaped[at + 2]
      posed[at + axis] += weights[slot] * (moved + record[m + 9])
    }
  }
  const shapeWeights = Object.fromEntries(shapeNames.map((shapeName, shape) => [shapeName, values[shape]]))
  return { name, indices, shapeWeights, positions: toEngine(posed) }
}

function toEngine(points: Float32Array): Float32Array {
  for (let at = 0; at < points.length; at += 3) [points[at + 1], points[at + 2]] = [-points[at + 2], points[at + 1]]
  return points
}

function sheetOf(pictures: PNG[], columns: number): Buffer {
  const { width, height } = pictures[0]
  const across = Math.min(columns, pictures.length)
  const sheet = new PNG({ width: width * across, height: height * Math.ceil(pictures.length / across) })
  for (const [i, picture] of pictures.entries())
    PNG.bitblt(picture, sheet, 0, 0, width, height, (i % across) * width, Math.floor(i / across) * height)
  return PNG.sync.write(sheet)
}
