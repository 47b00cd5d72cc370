/** Slow, obvious twins of the fast queries. They share no code with them. */
import { vec3 } from 'gl-matrix'

const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
const cross = (a, b) => vec3.cross([0, 0, 0], a, b)
const along = (from, direction, t) => vec3.scaleAndAdd([0, 0, 0], from, direction, t)

export function trianglesOf({ positions, indices }) {
  const point = (corner) => [...positions.subarray(indices[corner] * 3, indices[corner] * 3 + 3)]
  return Array.from({ length: indices.length / 3 }, (_, face) => [0, 1, 2].map((i) => point(face * 3 + i)))
}

const sides = ([a, b, c]) => [
  [a, b],
  [b, c],
  [c, a],
]
const normalOf = ([a, b, c]) => cross(minus(b, a), minus(c, a))
const isOver = (triangle, p) =>
  sides(triangle).every(([from, to]) => vec3.dot(cross(minus(to, from), minus(p, from)), normalOf(triangle)) >= 0)

function nearestOnTriangle(triangle, p) {
  const candidates = sides(triangle).map(([from, to]) => {
    const edge = minus(to, from)
    return along(from, edge, Math.min(1, Math.max(0, vec3.dot(minus(p, from), edge) / (vec3.sqrLen(edge) || 1))))
  })
  const normal = normalOf(triangle)
  if (vec3.sqrLen(normal) > 0 && isOver(triangle, p)) {
    candidates.push(along(p, normal, -vec3.dot(minus(p, triangle[0]), normal) / vec3.sqrLen(normal)))
  }
  return nearestOf(candidates, p)
}

const nearestOf = (points, p) =>
  points.reduce((best, point) => (vec3.dist(point, p) < vec3.dist(best, p) ? point : best))

export const nearestPoint = (triangles, p) =>
  nearestOf(
    triangles.map((triangle) => nearestOnTriangle(triangle, p)),
    p,
  )

export function rayDistance(triangles, origin, direction) {
  return triangles.reduce((best, triangle) => {
    const normal = normalOf(triangle)
    const t = vec3.dot(minus(triangle[0], origin), normal) / vec3.dot(direction, normal)
    return t >= 0 && t < best && isOver(triangle, along(origin, direction, t)) ? t : best
  }, Infinity)
}

/** The sum of every face's solid angle, in turns. */
export function windingNumber(triangles, p) {
  let angle = 0
  for (const triangle of triangles) {
    const [a, b, c] = triangle.map((corner) => vec3.normalize([0, 0, 0], minus(corner, p)))
    angle += 2 * Math.atan2(vec3.dot(a, cross(b, c)), 1 + vec3.dot(a, b) + vec3.dot(b, c) + vec3.dot(c, a))
  }
  return angle / (4 * Math.PI)
}

export const signedDistance = (triangles, p) =>
  vec3.dist(nearestPoint(triangles, p), p) * (windingNumber(triangles, p) > 0.5 ? -1 : 1)

/** A face's centre, and two thirds of the way from each edge's midpoint to the opposite corner. */
export function faceSamples([a, b, c]) {
  const towards = (p, q, corner) => vec3.lerp([0, 0, 0], vec3.lerp([0, 0, 0], p, q, 0.5), corner, 2 / 3)
  const centre = [0, 1, 2].map((axis) => (a[axis] + b[axis] + c[axis]) / 3)
  return [centre, towards(a, b, c), towards(b, c, a), towards(c, a, b)]
}

export const pointsOf = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, vertex) => [...positions.subarray(vertex * 3, vertex * 3 + 3)])
