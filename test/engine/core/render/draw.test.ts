import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { boundsOf } from '../../../../src/engine/core/geometry/mesh'
import { encodePng } from '../../../../src/engine/core/image/image'
import { frameBounds, project } from '../../../../src/engine/core/render/camera'
import { drawScene } from '../../../../src/engine/core/render/draw'

const camera = { target: [0, 0, 0], from: [0, -1, 0], height: 2 }
const size = { width: 32, height: 32, background: [0, 0, 0] }

/** A square that faces the camera, `y` behind its target. */
function square({ half = 0.5, y = 0, repeat = 1, indices = [0, 1, 2, 0, 2, 3] } = {}) {
  return {
    positions: Float32Array.of(-half, y, -half, half, y, -half, half, y, half, -half, y, half),
    indices: Uint32Array.from(indices),
    wedges: Uint32Array.from(indices),
    uvs: Float32Array.of(0, repeat, repeat, repeat, repeat, 0, 0, 0),
    faceMaterials: new Uint16Array(2),
  }
}

async function material(texels, width, extra = {}) {
  const bytes = await encodePng({ width, height: texels.length / width, data: Uint8Array.from(texels.flat()) })
  const baseColorTexture = { name: 'cloth', mimeType: 'image/png', bytes }
  return {
    name: 'cloth',
    baseColor: [1, 1, 1, 1],
    roughness: 1,
    metallic: 0,
    alphaMode: 'OPAQUE',
    baseColorTexture,
    ...extra,
  }
}

const pixel = (image, x, y) => [...image.data.subarray((y * image.width + x) * 4, (y * image.width + x + 1) * 4)]
const draw = (objects, options = {}, extra = {}) => drawScene({ objects, camera, ...extra }, { ...size, ...options })
const RED = [255, 0, 0, 255]
const BLUE = [0, 0, 255, 255]

describe('drawScene', () => {
  it('keeps the nearest object, with its depth and id, in either order', async () => {
    const near = { mesh: square({ half: 0.25, y: -0.5 }), color: [255, 0, 0] }
    const far = { mesh: square({ y: 0.25 }), color: [0, 0, 255] }
    const image = await draw([near, far])
    expect([16, 9, 0].map((x) => image.objectIds[16 * 32 + x])).toEqual([0, 1, -1])
    expect([16, 9, 0].map((x) => image.depth[16 * 32 + x])).toEqual([-0.5, 0.25, Infinity])
    expect(image.objectIds.filter((id) => id >= 0)).toHaveLength(16 * 16)
    expect((await draw([far, near])).data).toEqual(image.data)
  })

  it('shades back faces and flipped faces as it does front ones', async () => {
    const of = async (indices) => (await draw([{ mesh: square({ indices }), color: [200, 120, 80] }])).data
    const front = await of([0, 1, 2, 0, 2, 3])
    expect(await of([2, 1, 0, 3, 2, 0])).toEqual(front)
    expect(await of([0, 1, 2, 3, 2, 0])).toEqual(front)
  })

  it('covers the same samples as a point-in-triangle test', async () => {
    const coordinate = fc.integer({ min: -1500, max: 1500 }).map((value) => value / 997)
    const property = fc.asyncProperty(fc.array(coordinate, { minLength: 9, maxLength: 9 }), async (values) => {
      const mesh = { positions: Float32Array.from(values), indices: Uint32Array.of(0, 1, 2) }
      const { objectIds } = await draw([{ mesh, color: [9, 9, 9] }], { samples: 1 })
      const p = project(mesh.positions, camera, 32, 32)
      const wrong = objectIds.filter((id, i) => {
        const [x, y] = [(i % 32) + 0.5, (i >> 5) + 0.5]
        const sides = [0, 3, 6].map((a) => {
          const b = (a + 3) % 9
          return (p[b] - p[a]) * (y - p[a + 1]) - (p[b + 1] - p[a + 1]) * (x - p[a])
        })
        if (sides.some((side) => Math.abs(side) < 1e-3)) return false
        return (id === 0) !== (sides.every((side) => side > 0) || sides.every((side) => side < 0))
      })
      expect(wrong).toHaveLength(0)
    })
    await fc.assert(property, { seed: 1, numRuns: 60 })
  })

  it('gives a half-covered pixel half its alpha and all its colour', async () => {
    const image = await draw([{ mesh: square({ half: 17 / 32 }), color: [255, 0, 0] }], { background: 'transparent' })
    expect(pixel(image, 24, 16)).toEqual([...pixel(image, 16, 16).slice(0, 3), 127])
    expect(pixel(image, 25, 16)[3]).toBe(0)
  })

  it('repeats a texture, with v running down', async () => {
    const materials = [await material([RED, BLUE], 1)]
    const image = await draw([{ mesh: square({ half: 1, repeat: 2 }), materials }])
    const isRed = (y) => pixel(image, 16, y)[0] > pixel(image, 16, y)[2]
    expect([4, 12, 20, 28].map(isRed)).toEqual([true, false, true, false])
  })

  it('averages a weave that is finer than a pixel', async () => {
    const materials = [await material([RED, BLUE, BLUE, RED], 2)]
    const image = await draw([{ mesh: square({ half: 1, repeat: 77 }), materials }], { samples: 1 })
    for (let x = 0; x < 32; x++) expect(Math.abs(pixel(image, x, 9)[0] - pixel(image, x, 9)[2])).toBeLessThan(4)
  })

  it('sees through an alpha mask, and partly through a blended material', async () => {
    const texels = [RED, [255, 0, 0, 0]]
    const behind = { mesh: square({ half: 1, y: 1 }), color: [0, 0, 255] }
    const masked = await draw([
      { mesh: square({ half: 1 }), materials: [await material(texels, 2, { alphaMode: 'MASK' })] },
      behind,
    ])
    expect([8, 24].map((x) => masked.objectIds[16 * 32 + x])).toEqual([0, 1])
    const veil = await material([RED], 1, { alphaMode: 'BLEND', baseColor: [1, 1, 1, 0.5] })
    const [red, , blue] = pixel(await draw([{ mesh: square(), materials: [veil] }, behind]), 16, 16)
    expect(Math.min(red, blue)).toBeGreaterThan(100)
  })

  it('uses face colours and vertex paint', async () => {
    const faceColors = Uint8Array.of(255, 0, 0, 0, 255, 0)
    const plain = await draw([{ mesh: square(), color: [0, 0, 0], faceColors }])
    expect(pixel(plain, 22, 22)[0]).toBeGreaterThan(150)
    expect(pixel(plain, 10, 10)[1]).toBeGreaterThan(150)
    const vertexPaint = Uint8Array.from([BLUE, BLUE, BLUE, BLUE].flat())
    const [red, , blue] = pixel(await draw([{ mesh: square(), color: [255, 0, 0], vertexPaint }]), 16, 16)
    expect([red, blue > 200]).toEqual([0, true])
  })

  it('draws markers and a caption over the picture, but not into its buffers', async () => {
    const markers = [
      { kind: 'ring', at: [0, 0, 0], radius: 0.5, color: [255, 0, 0] },
      { kind: 'label', at: [0.75, 0, 0.75], text: '12', color: [0, 0, 255] },
      { kind: 'label', at: [99, 0, 0], text: 'outside', color: [0, 0, 255] },
    ]
    const options = { width: 128, height: 128 }
    const image = await draw([], options, { markers, caption: 'Kākahu 裙 4 cm²' })
    expect(pixel(image, 96, 64)).toEqual(RED)
    expect(pixel(image, 112, 9)).toEqual(BLUE)
    expect(pixel(image, 64, 64)).toEqual([0, 0, 0, 255])
    expect(image.objectIds.every((id) => id === -1)).toBe(true)
    expect((await draw([], options, { markers, caption: 'Other' })).data).not.toEqual(image.data)
  })
})

it('frameBounds keeps every corner in the picture, from any side', () => {
  const direction = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 3, maxLength: 3 })
  const corners = Float32Array.from([1, 3].flatMap((x) => [-1, 0].flatMap((y) => [0, 5].flatMap((z) => [x, y, z]))))
  const property = fc.property(direction, fc.integer({ min: 10, max: 400 }), (from, width) => {
    const { min, max } = boundsOf(project(corners, frameBounds(boundsOf(corners), from, width / 100), width, 100))
    return min[0] > 0 && min[1] > 0 && max[0] < width && max[1] < 100
  })
  fc.assert(property, { seed: 1 })
})
