import fc from 'fast-check'
import { vec3 } from 'gl-matrix'
import { describe, expect, it } from 'vitest'
import { fitGarment } from '../../../../src/engine/cloth/fit/fit-garment'
import { solidOf } from '../../../../src/engine/core/geometry/solid'
import { faceSamples, pointsOf, trianglesOf } from '../../../helpers/brute-force'
import { fixtureBody, fixtureGarment, joinCloths, LEG_X, moved, tube } from '../../../helpers/fixture'

const body = fixtureBody()
const gapsMm = (points) => points.map((p) => solidOf(body.mesh).signedDistance(...p) * 1000)
const belt = (inset, more = {}) =>
  tube({ top: 1.12, bottom: 0.98, radius: [0.19 - inset, 0.11 - inset], segments: 96, ...more })
const fitted = (mesh, offset_mm = 4) =>
  fitGarment(fixtureGarment({ mesh }), body, { Skirt: { offset_mm } }).parts[0].mesh
const part = (name, mesh, layer = 0) => fixtureGarment({ name, mesh, layer }).parts[0]

describe('fit', () => {
  it('clears vertices and faces to the offset, from any depth and at any density', () => {
    const range = (min, max) => fc.integer({ min, max })
    fc.assert(
      fc.property(range(-3, 30), range(2, 10), range(20, 96), (insetMm, offsetMm, segments) => {
        const mesh = fitted(belt(insetMm / 1000, { segments }), offsetMm)
        const gaps = gapsMm([...pointsOf(mesh), ...trianglesOf(mesh).flatMap(faceSamples)])
        expect(Math.min(...gaps)).toBeGreaterThan(offsetMm - 1)
        expect(gaps.reduce((sum, gap) => sum + gap) / gaps.length).toBeLessThan(offsetMm + 5)
      }),
      { seed: 7, numRuns: 20 },
    )
  })

  it('leaves cloth that is already clear exactly where it is', () => {
    const mesh = belt(-0.02)
    expect(fitted(mesh).positions).toEqual(mesh.positions)
  })

  it('leaves a face that lies across a limb, as a cap on a boot does, and makes no spike of it', () => {
    const wall = tube({ top: 0.35, bottom: 0.2, radius: 0.08, centre: [LEG_X, 0], segments: 12 })
    const rim = pointsOf(wall).flatMap(([, , z], vertex) => (z > 0.349 ? [vertex] : []))
    const cap = rim.slice(2).flatMap((vertex, index) => [rim[0], rim[index + 1], vertex])
    const mesh = { ...wall, indices: Uint32Array.from([...wall.indices, ...cap]) }
    const moves = pointsOf(fitted(mesh)).map((point, vertex) => vec3.distance(point, pointsOf(mesh)[vertex]))
    expect(Math.max(...moves)).toBeLessThan(0.03)
  })

  it('keeps the depth of pleats that start inside the body', () => {
    const pleated = moved(belt(0.02, { segments: 192 }), ([x, y, z]) => {
      const out = 1 + 0.04 * Math.sin(24 * Math.atan2(y / 0.09, x / 0.17))
      return [x * out, y * out, z]
    })
    const spread = (mesh) => Math.max(...gapsMm(pointsOf(mesh))) - Math.min(...gapsMm(pointsOf(mesh)))
    expect(Math.min(...gapsMm(pointsOf(fitted(pleated))))).toBeGreaterThan(3)
    expect(spread(fitted(pleated))).toBeGreaterThan(spread(pleated) * 0.7)
  })

  it('keeps the two shells of thick cloth apart and in order', () => {
    const gaps = gapsMm(pointsOf(fitted(joinCloths([belt(0.012), belt(0.01)]))))
    const half = gaps.length / 2
    const thickness = gaps.slice(half).map((outer, vertex) => outer - gaps[vertex])
    expect(Math.min(...thickness)).toBeGreaterThan(1)
    expect(Math.max(...thickness)).toBeLessThan(3)
  })

  it('puts a higher layer outside a lower one that began over it', () => {
    const parts = [part('Coat', belt(0.005, { top: 1.1, bottom: 1 }), 1), part('Shirt', belt(-0.012))]
    const [coat, shirt] = fitGarment({ parts, materials: [] }, body, {
      Coat: { offset_mm: 4 },
      Shirt: { offset_mm: 4 },
    }).parts
    expect(shirt.mesh.positions).toEqual(parts[1].mesh.positions)
    expect(Math.min(...gapsMm(pointsOf(coat.mesh)))).toBeGreaterThan(Math.max(...gapsMm(pointsOf(shirt.mesh))))
  })

  it('keeps a seam between two parts shut', () => {
    const parts = [part('Band', belt(0.01, { top: 1.12, bottom: 1.05 })), part('Skirt', belt(0.01, { top: 1.05 }))]
    const [band, skirt] = fitGarment({ parts, materials: [] }, body, {
      Band: { offset_mm: 2 },
      Skirt: { offset_mm: 9 },
    }).parts
    const gaps = pointsOf(band.mesh)
      .slice(-96)
      .map((p, i) => vec3.dist(p, pointsOf(skirt.mesh)[i]))
    expect(Math.max(...gaps)).toBe(0)
  })

  it('takes cloth out through the real skin where body parts overlap', () => {
    const mesh = fitted(tube({ top: 0.93, bottom: 0.91, radius: [0.183, 0.1], segments: 96, rings: 1 }))
    expect(Math.min(...gapsMm(pointsOf(mesh)))).toBeGreaterThan(0)
  })
})
