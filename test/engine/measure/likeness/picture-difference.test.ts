import { describe, expect, it } from 'vitest'
import { encodePng } from '../../../../src/engine/core/image/image'
import { imageDifference, pictureDifference } from '../../../../src/engine/measure/likeness/picture-difference'

const GREY = { name: 'Grey', baseColor: [0.6, 0.6, 0.6, 1], roughness: 1, metallic: 0, alphaMode: 'OPAQUE' }

/** An upright square that faces -Y, with one authored normal all over. */
function square(normal, material = GREY) {
  const indices = Uint32Array.of(0, 1, 2, 0, 2, 3)
  const mesh = {
    positions: Float32Array.of(0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1),
    uvs: Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0),
    attributes: { NORMAL: { size: 3, values: Float32Array.from([normal, normal, normal, normal].flat()) } },
    ...{ indices, wedges: indices, faceMaterials: new Uint16Array(2) },
  }
  return { parts: [{ mesh }], materials: [material] }
}

describe('the picture difference', () => {
  it('counts a pixel that one image lacks in full, and ignores the background', () => {
    const image = (...data) => ({ width: 3, height: 1, data: Uint8Array.from(data) })
    const first = image(0, 0, 0, 255, 9, 9, 9, 255, 0, 0, 0, 0)
    expect(imageDifference(first, image(51, 51, 51, 255, 0, 0, 0, 0, 0, 0, 0, 0))).toBeCloseTo((0.2 + 1) / 2)
    expect(imageDifference(first, first)).toBe(0)
  })

  it("sees authored normals, and a normal map that stands in for them by glTF's convention", async () => {
    const leaning = square([0.48, -0.8, 0.36])
    const texel = [0.48, 0.36, 0.8].map((value) => Math.round((value + 1) * 127.5))
    const bytes = await encodePng({ width: 1, height: 1, data: Uint8Array.of(...texel, 255) })
    const mapped = square([0, -1, 0], { ...GREY, normalTexture: { name: 'n', mimeType: 'image/png', bytes } })
    expect((await pictureDifference(leaning, square([0, -1, 0]), 32)).difference).toBeGreaterThan(0.03)
    expect((await pictureDifference(leaning, mapped, 32)).difference).toBeLessThan(0.003)
  })
})
