import type { Image } from '../../engine/core/image/image'
import { detect } from './detect'
import { findPeople, headOf, type Person } from './people'
import { between, distance, type Frame, type Point, pointIn, squareFrame } from './raster'
import { infer, NETWORKS, sigmoid } from './runtime'

export interface FacePoint extends Point {
  /** Toward the camera is less, in pixels. */
  z: number
}

export interface Face {
  /** MediaPipe's 468 mesh points, in the picture's pixels. */
  points: FacePoint[]
  /** The eyes' centres, the one on the picture's left first. */
  eyes: [Point, Point]
  /** From temple to temple, as if seen from the front. */
  width: number
  /** 0 faces the camera; positive is turned to the picture's right. */
  yawDegrees: number
}

/** Mesh points by name. A pair lists the one on the picture's left first. */
export const MESH = {
  forehead: 10,
  chin: 152,
  bridge: 168,
  temples: [127, 356],
  cheeks: [50, 280],
  brows: [105, 334],
  outerCorners: [33, 263],
  innerCorners: [133, 362],
} as const

const LEAST_DETECTION = 0.5

/** The faces that are large in the picture, the largest first. */
export function findFaces(image: Image): Promise<Face[]> {
  const { width, height } = image
  const [short, long] = [Math.min(width, height), Math.max(width, height)]
  const ends = [short / 2, long - short / 2].map((at) =>
    width > height ? { x: at, y: short / 2 } : { x: short / 2, y: at },
  )
  const whole = squareFrame({ x: width / 2, y: height / 2 }, long)
  return facesIn(image, [whole, ...(long > short * 1.1 ? ends.map((centre) => squareFrame(centre, short)) : [])])
}

/** The person's face, looked for round their head: in a full-length picture it is too small to find otherwise. */
export async function faceOf(image: Image, person: Person): Promise<Face | undefined> {
  const { centre, radius } = headOf(person)
  const faces = await facesIn(image, [squareFrame(centre, radius * 4), squareFrame(centre, radius * 6)])
  return faces.find(({ eyes }) => distance(between(...eyes), centre) < radius)
}

/** The face of the largest person, or the largest face of a portrait. */
export async function mainFace(image: Image): Promise<Face | undefined> {
  const [person] = await findPeople(image, 'until-found')
  return (person && (await faceOf(image, person))) ?? (await findFaces(image))[0]
}

async function facesIn(image: Image, frames: Frame[]): Promise<Face[]> {
  const faces: Face[] = []
  for (const { centre, side, points } of (await detect('faceDetector', image, frames, LEAST_DETECTION)).slice(0, 6)) {
    const first = await readFace(image, squareFrame(centre, side * 1.5, tilt([points[0], points[1]])))
    const face = first && (await readFace(image, faceFrame(first, 1.5)))
    if (face) faces.push(face)
  }
  return faces.sort((a, b) => b.width - a.width)
}

export const tilt = ([left, right]: [Point, Point]): number => Math.atan2(right.y - left.y, right.x - left.x)

/** An upright square on the face, `margin` times its height. */
export function faceFrame({ points, eyes }: Face, margin: number): Frame {
  const [top, chin] = [points[MESH.forehead], points[MESH.chin]]
  const temples = between(points[MESH.temples[0]], points[MESH.temples[1]])
  const centre = between(top, chin)
  return squareFrame({ x: (centre.x + temples.x) / 2, y: centre.y }, distance(top, chin) * margin, tilt(eyes))
}

async function readFace(image: Image, frame: Frame): Promise<Face | undefined> {
  const [values, [logit]] = await infer('faceMesh', image, frame)
  if (sigmoid(logit) < 0.5) return undefined
  const { side } = NETWORKS.faceMesh
  const points = Array.from({ length: values.length / 3 }, (_, index) => ({
    ...pointIn(frame, values[index * 3] / side, values[index * 3 + 1] / side),
    z: (values[index * 3 + 2] / side) * Math.hypot(frame.across.x, frame.across.y),
  }))
  const eye = (which: number): Point => between(points[MESH.outerCorners[which]], points[MESH.innerCorners[which]])
  const [left, right] = MESH.temples.map((index) => points[index])
  return {
    points,
    eyes: [eye(0), eye(1)],
    width: Math.hypot(distance(left, right), right.z - left.z),
    yawDegrees: (Math.atan2(right.z - left.z, distance(left, right)) * 180) / Math.PI,
  }
}
