import fc from 'fast-check'
import { vec3 } from 'gl-matrix'
import { describe, expect, it } from 'vitest'
import { Bvh } from '../../../../src/engine/core/geometry/bvh'
import { ClearanceScan } from '../../../../src/engine/core/geometry/clearance-scan'
import { crossedFaces } from '../../../../src/engine/core/geometry/crossed-faces'
import { InsideVertices } from '../../../../src/engine/core/geometry/inside-vertices'
import { rimsOf } from '../../../../src/engine/core/geometry/rims'
import { Solid } from '../../../../src/engine/core/geometry/solid'
import { SurfacePoint } from '../../../../src/engine/core/geometry/triangle'
import { WindingField } from '../../../../src/engine/core/geometry/winding'
import {
  nearestPoint,
  pointsOf,
  rayDistance,
  signedDistance,
  trianglesOf,
  windingNumber,
} from '../../../helpers/brute-force'
import { fixtureBody, joinCloths, moved, tube } from '../../../helpers/fixture'

const runs = { seed: 20270102, numRuns: 150 }
const coordinate = fc.integer({ min: -1000, max: 1000 }).map((value) => value / 1000)
const point = fc.tuple(coordinate, coordinate, coordinate)
/** Loose faces, some of them degenerate. */
const soup = fc.array(point, { minLength: 3, maxLength: 20 }).chain((points) =>
  fc.array(fc.nat(points.length - 1), { minLength: 30, maxLength: 120 }).map((corners) => ({
    positions: Float32Array.from(points.flat()),
    indices: Uint32Array.from(corners.slice(0, corners.length - (corners.length % 3))),
  })),
)
const offGrid = point.map(([x, y, z]) => [x + 0.00013, y + 0.00029, z + 0.00041])

describe('fast queries against their brute-force twins', () => {
  it('finds the nearest point, also after a refit and from any earlier hit', () => {
    const hit = new SurfacePoint()
    fc.assert(
      fc.property(soup, offGrid, (mesh, p) => {
        const bvh = new Bvh(mesh)
        mesh.positions.reverse()
        bvh.refit()
        const expected = vec3.dist(nearestPoint(trianglesOf(mesh), p), p)
        expect(bvh.closest(...p, Infinity, hit)).toBe(true)
        expect(hit.distance).toBeCloseTo(expected, 6)
        expect(vec3.dist([hit.x, hit.y, hit.z], p)).toBeCloseTo(expected, 6)
        expect(bvh.closest(...p, expected * 0.99, hit)).toBe(false)
      }),
      runs,
    )
  })

  it('casts rays, along the axes too', () => {
    const direction = fc.oneof(offGrid, fc.constantFrom([1, 0, 0], [0, -1, 0], [0, 0, 1]))
    fc.assert(
      fc.property(soup, offGrid, direction, (mesh, origin, towards) => {
        const unit = vec3.normalize([0, 0, 0], towards)
        const expected = rayDistance(trianglesOf(mesh), origin, unit)
        expect(new Bvh(mesh).raycast(...origin, ...unit, Infinity)).toBeCloseTo(expected, 5)
      }),
      runs,
    )
  })

  it('answers the same after any earlier queries and refits, also where faces tie', () => {
    const { mesh } = fixtureBody()
    const used = new Bvh(mesh)
    const onLattice = point.map(([x, y, z]) => [
      Math.round(x * 3) / 10,
      Math.round(y * 3) / 10,
      Math.round(z * 12 + 12) / 20,
    ])
    const answers = (bvh, p, reach) => {
      const hit = new SurfacePoint()
      const distance = bvh.raycast(...p, 0, 1, 0, reach)
      expect(bvh.blocks(...p, 0, 1, 0, reach)).toBe(distance < Infinity)
      return [bvh.closest(...p, reach, hit) && hit, distance < Infinity && [distance, bvh.rayFace]]
    }
    fc.assert(
      fc.property(onLattice, fc.constantFrom(0.05, Infinity), fc.nat(9), (p, reach, turn) => {
        if (turn === 0) {
          mesh.positions.set(moved(mesh, ([x, y, z]) => [y, -x, z]).positions)
          used.refit()
        }
        const [hit, ray] = answers(used, p, reach)
        expect([hit, ray]).toEqual(answers(new Bvh(mesh), p, reach))
        expect(hit ? hit.distance : reach).toBeCloseTo(
          Math.min(reach, vec3.dist(nearestPoint(trianglesOf(mesh), p), p)),
          6,
        )
      }),
      runs,
    )
  })

  it('gives the winding number of any soup of faces, in its focus or out of it', () => {
    fc.assert(
      fc.property(soup, offGrid, fc.option(point, { nil: undefined }), (mesh, p, focus) => {
        const field = new WindingField(new Bvh(mesh), rimsOf(mesh), focus && { min: focus, max: focus })
        expect(Math.abs(field.at(Float64Array.from(p)) - windingNumber(trianglesOf(mesh), p))).toBeLessThan(0.06)
      }),
      runs,
    )
  })

  it('tells inside from outside on a body that is open and overlaps itself', () => {
    const lying = moved(tube({ top: 0.5, bottom: -0.5, radius: 0.2 }), ([x, y, z]) => [x, z, -y])
    const mesh = joinCloths([tube({ top: 0.4, bottom: -0.4, radius: 0.3, capped: true }), lying])
    const [solid, triangles] = [new Solid(mesh), trianglesOf(mesh)]
    let inside = 0
    fc.assert(
      fc.property(offGrid, (wide) => {
        const p = wide.map((value) => value / 2)
        fc.pre(Math.abs(windingNumber(triangles, p) - 0.5) > 0.06)
        inside += solid.contains(...p)
        expect(solid.signedDistance(...p)).toBeCloseTo(signedDistance(triangles, p), 6)
      }),
      runs,
    )
    expect(inside).toBeGreaterThan(20)
  })

  it('tells inside from outside alike before and after many queries have refined its grid', () => {
    const mesh = tube({ top: 0.4, bottom: -0.4, radius: 0.3, bottomRadius: 0.5, segments: 7, rings: 2, capped: true })
    const [solid, triangles] = [new Solid(mesh), trianglesOf(mesh)]
    const points = fc.sample(offGrid, { ...runs, numRuns: 1000 }).map((wide) => wide.map((value) => value / 2))
    const expected = points.map((p) => windingNumber(triangles, p) > 0.5)
    expect(expected.filter(Boolean).length).toBeGreaterThan(3 * triangles.length)
    expect(points.map((p) => solid.contains(...p))).toEqual(expected)
  })

  it('gives a closed mesh the same winding number from its hierarchy, whichever way the ray goes', () => {
    const lying = moved(tube({ top: 0.5, bottom: -0.5, radius: 0.2, capped: true }), ([x, y, z]) => [x, z, -y])
    const mesh = joinCloths([tube({ top: 0.4, bottom: -0.4, radius: 0.3, capped: true }), lying])
    const [bvh, triangles] = [new Bvh(mesh), trianglesOf(mesh)]
    expect(rimsOf(mesh)).toEqual([])
    fc.assert(
      fc.property(offGrid, fc.option(point, { nil: undefined }), (wide, wayOut) => {
        const p = wide.map((value) => value / 2)
        const field = new WindingField(bvh, [], { min: p, max: p })
        expect(field.at(Float64Array.from(p), wayOut)).toBeCloseTo(windingNumber(triangles, p), 4)
      }),
      runs,
    )
  })

  it('counts a ray that runs exactly through shared edges once', () => {
    const solid = new Solid(tube({ top: 1, bottom: 0, radius: 1, segments: 4, rings: 2, capped: true }))
    expect([-2, -0.5, 0, 0.5, 2].map((y) => solid.contains(0, y, 0.5))).toEqual([false, true, true, true, false])
  })

  it('finds the faces that cut each other, also beside a vertex that is far astray', () => {
    const pierces = (face, other) =>
      face.some((from, corner) => {
        const edge = vec3.subtract([0, 0, 0], face[(corner + 1) % 3], from)
        return rayDistance([other], from, vec3.normalize([0, 0, 0], edge)) <= vec3.length(edge)
      })
    const ring = tube({ top: 0.4, bottom: -0.4, radius: 0.3, segments: 14, rings: 5 })
    let crossings = 0
    fc.assert(
      fc.property(offGrid, fc.boolean(), ([dx, dy, lean], isAstray) => {
        const other = moved(ring, ([x, y, z]) => [x + dx / 2 + z * lean, z + dy / 2, y * 1.1 + x * 0.13])
        if (isAstray) other.positions[0] = 300
        const found = crossedFaces(new Bvh(ring), new Bvh(other))
        const others = trianglesOf(other)
        const expected = trianglesOf(ring).flatMap((a, i) =>
          others.flatMap((b, j) => (pierces(a, b) || pierces(b, a) ? [`${i} ${j}`] : [])),
        )
        crossings += expected.length
        expect(found.flatMap((face, i) => (i % 2 ? [] : [`${face} ${found[i + 1]}`])).sort()).toEqual(expected.sort())
      }),
      { ...runs, numRuns: 12 },
    )
    expect(crossings).toBeGreaterThan(200)
  })

  it.each([true, false])('labels vertices as inside as one query each does (closed body: %s)', (capped) => {
    const solid = new Solid(tube({ top: 0.4, bottom: -0.4, radius: 0.3, segments: 8, rings: 3, capped }))
    const cloth = tube({ top: 0.9, bottom: -0.9, radius: 0.1, segments: 8, rings: 19 })
    const inside = new InsideVertices(cloth)
    let count = 0
    fc.assert(
      fc.property(point, ([dx, dy, lean]) => {
        const posed = moved(cloth, ([x, y, z]) => [x + dx / 3 + z * lean, y + dy / 3, z])
        inside.update(posed, solid, crossedFaces(solid.bvh, new Bvh(posed)))
        expect([...inside.isInside]).toEqual(pointsOf(posed).map((p) => +solid.contains(...p)))
        count += +inside.isInside.includes(1)
      }),
      runs,
    )
    expect(count).toBeGreaterThan(50)
  })

  it('scans the same near vertices after moves as a fresh look does', () => {
    const { mesh } = fixtureBody()
    const triangles = trianglesOf(mesh)
    const cloth = tube({ top: 0.8, bottom: 0.6, radius: 0.11, centre: [0.13, 0], segments: 12, rings: 2 })
    const scan = new ClearanceScan(cloth, new Solid(mesh), { outsideOnly: false, sharpestRadius: 0.05 })
    const within = new Float32Array(cloth.positions.length / 3).fill(0.004)
    for (const step of [0, 0.002, 0.002, 0.02, -0.015]) {
      cloth.positions.set(moved(cloth, ([x, y, z]) => [x + step, y + step / 3, z]).positions)
      const visited = []
      scan.scan(within, ({ a, b }) => a === b && visited.push(a))
      const near = pointsOf(cloth).flatMap((p, vertex) => (signedDistance(triangles, p) < 0.004 ? [vertex] : []))
      expect(near.length).toBeGreaterThan(0)
      expect(visited).toEqual(near)
    }
  })
})
