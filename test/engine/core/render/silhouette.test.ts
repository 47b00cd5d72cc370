import { expect, it } from 'vitest'
import { drawScene } from '../../../../src/engine/core/render/draw'
import { silhouetteIou } from '../../../../src/engine/core/render/silhouette'

function cone({ around = 24, rings = 2, top = 1, radius = 0.3, squash = 1 } = {}) {
  const positions = []
  const indices = []
  for (let ring = 0; ring < rings; ring++) {
    for (let i = 0; i < around; i++) {
      const [angle, height] = [(2 * Math.PI * i) / around, ring / (rings - 1)]
      const reach = radius * (1 - height / 2)
      positions.push(reach * Math.cos(angle), squash * reach * Math.sin(angle), top * height)
      const [a, b] = [ring * around + i, ring * around + ((i + 1) % around)]
      if (ring > 0) indices.push(a, b, b - around, a, b - around, a - around)
    }
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) }
}

it('is not biased by triangles far smaller than a sample', () => {
  expect(silhouetteIou(cone({ rings: 2000 }), cone())).toBeGreaterThan(0.9995)
})

it('reports the worst view', () => {
  expect(silhouetteIou(cone(), cone({ squash: 0.8 }))).toBeCloseTo(0.8, 2)
})

it('agrees with counting the pixels of four drawings', async () => {
  const meshes = [cone({ around: 40 }), cone({ around: 5, top: 0.9 })]
  const overlaps = []
  for (const from of [
    [0, -1, 0],
    [1, 0, 0],
    [1, -1, 0],
    [-1, -1, 0],
  ]) {
    const camera = { target: [0, 0, 0.5], from, height: 1.1 }
    const [a, b] = await Promise.all(
      meshes.map((mesh) =>
        drawScene({ objects: [{ mesh, color: [0, 0, 0] }], camera }, { width: 300, height: 400, samples: 1 }),
      ),
    )
    const both = a.objectIds.filter((id, i) => id === 0 && b.objectIds[i] === 0).length
    overlaps.push(both / a.objectIds.filter((id, i) => id === 0 || b.objectIds[i] === 0).length)
  }
  expect(silhouetteIou(...meshes)).toBeCloseTo(Math.min(...overlaps), 2)
})

it('is zero when nothing is left', () => {
  expect(silhouetteIou(cone(), cone({ rings: 0 }))).toBe(0)
})
