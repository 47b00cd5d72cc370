import fc from 'fast-check'
import { vec3 } from 'gl-matrix'
import { expect, test } from 'vitest'
import { buildGrid, GridTracer } from '../../../../src/engine/cloth/bake/face-grid'
import { Bvh } from '../../../../src/engine/core/geometry/bvh'
import { mergeMeshes } from '../../../../src/engine/core/geometry/mesh'
import { SurfacePoint } from '../../../../src/engine/core/geometry/triangle'
import { fixtureSkirt, tube } from '../../../helpers/fixture'

test('rays and nearest points agree with the tree, among large faces, small ones and one with no area', () => {
  const mesh = mergeMeshes([
    fixtureSkirt({ segments: 64, rings: 24 }),
    tube({ top: 1.3, bottom: 0.4, radius: 0.1, segments: 3, rings: 1 }),
    { positions: Float32Array.of(0.1, 0, 0.7, 0.1, 0, 0.8), indices: Uint32Array.of(0, 1, 1) },
  ])
  const [tracer, bvh, hit] = [new GridTracer(mesh, buildGrid(mesh)), new Bvh(mesh), new SurfacePoint()]
  const within = (reach) => fc.integer({ min: -1000, max: 1000 }).map((share) => ((share + 0.37) * reach) / 1000)
  const vector = (reach) => fc.tuple(within(reach), within(reach), within(reach))
  const agree = fc.property(vector(0.5), vector(1), ([x, y, z], way) => {
    const ray = Float64Array.of(x, y, z + 0.8, ...vec3.normalize(way, way))
    const distance = tracer.cast(ray, 0.6) ? tracer.hit.distance : Infinity
    expect(distance).toBeCloseTo(bvh.raycast(...ray, 0.6), 3)
    tracer.closest(x, y, z + 0.8)
    bvh.closest(x, y, z + 0.8, Infinity, hit)
    expect(Math.sqrt(tracer.hit.squared)).toBeCloseTo(hit.distance, 6)
  })
  fc.assert(agree, { seed: 1, numRuns: 400 })
})
