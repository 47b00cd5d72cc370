import { expect, test } from 'vitest'
import { reduceCloth } from '../../../../src/engine/cloth/reduce/reduce-cloth'
import { sampleByArea } from '../../../../src/engine/core/geometry/area-sample'
import { faceAreas, faceNormal } from '../../../../src/engine/core/geometry/mesh'
import { tube } from '../../../helpers/fixture'

test('the faces of cloth that will be baked lie nearer to the dense cloth than its chords do', async () => {
  const dense = tube({ top: 1, bottom: 0.6, radius: 0.2, segments: 128, rings: 32 })
  const shrinkage = async (isBaked) => {
    const { cloth } = await reduceCloth(dense, { triangles: 150, joints: [], isBaked })
    const { points } = sampleByArea(cloth, faceAreas(cloth), 500)
    return points.reduce((sum, x, i) => (i % 3 ? sum : sum + Math.abs(0.2 - Math.hypot(x, points[i + 1]))), 0) / 500
  }
  expect(await shrinkage(true)).toBeLessThan((await shrinkage(false)) * 0.6)
})

test.each([12, 16, 20])(
  'a band of %i facets at half its triangles is an even band with upright sides',
  async (segments) => {
    const band = tube({ top: 1.73, bottom: 1.68, radius: 0.1, segments, rings: 1 })
    const { cloth } = await reduceCloth(band, { triangles: segments, joints: [] })
    const areas = faceAreas(cloth)
    expect(areas).toHaveLength(segments)
    expect(Math.max(...areas) / Math.min(...areas)).toBeLessThan(3)
    for (const face of areas.keys()) expect(faceNormal(cloth, face)[2]).toBeCloseTo(0, 5)
  },
)
