import { expect, test } from 'vitest'
import { bakeSlot } from '../../../../src/engine/cloth/bake/bake-slot'
import { decodeImage, encodePng } from '../../../../src/engine/core/image/image'
import { pictureDifference } from '../../../../src/engine/measure/likeness/picture-difference'
import { fixtureSkirt, joinCloths, moved, plainMaterial, tube } from '../../../helpers/fixture'

const SMALL = { size: 256 }
const [RED, BLUE, WHITE] = [
  [1, 0, 0, 1],
  [0, 0, 1, 1],
  [1, 1, 1, 1],
]
const coarse = fixtureSkirt()
const upper = fixtureSkirt({ top: 1.5, bottom: 1.2 })
const inMaterial = (cloth, material) => ({ ...cloth, faceMaterials: cloth.faceMaterials.map(() => material) })
const tiled = (cloth, times) => ({ ...cloth, uvs: cloth.uvs.map((value) => value * times) })
const flipped = (corners) => corners.map((_, at) => corners[at + [0, 1, -1][at % 3]])
const insideOut = (cloth) => ({ ...cloth, indices: flipped(cloth.indices), wedges: flipped(cloth.wedges) })
const bake = (dense, reduced, materials, options = SMALL) =>
  bakeSlot({ name: 'Legs', dense: [dense].flat(), reduced: [reduced].flat(), materials }, options)
const usedBy = ({ meshes, materials }) =>
  [...new Set(meshes.flatMap((mesh) => [...mesh.faceMaterials]))].map((material) => materials[material])

async function texture(side, colorAt) {
  const data = Uint8Array.from(
    Array.from({ length: side ** 2 }, (_, at) => colorAt(at % side, Math.floor(at / side))).flat(),
  )
  return { name: 'map', mimeType: 'image/png', bytes: await encodePng({ width: side, height: side, data }) }
}

/** The texel under the middle of each face. */
async function underFaces({ wedges, uvs }, map) {
  const { width, data } = await decodeImage(map.bytes)
  return Array.from({ length: wedges.length / 3 }, (_, face) => {
    const [u, v] = [0, 1].map((axis) => [0, 1, 2].reduce((sum, i) => sum + uvs[wedges[face * 3 + i] * 2 + axis] / 3, 0))
    const at = (Math.floor(v * width) * width + Math.floor(u * width)) * 4
    return [...data.subarray(at, at + 4)]
  })
}

async function differences(dense, reduced, materials) {
  const baked = await bake(dense, reduced, materials)
  const drawn = (mesh, materials) => ({ parts: [{ mesh }], materials })
  const from = async (garment) => (await pictureDifference(drawn(dense, materials), garment, 96)).difference
  return { plain: await from(drawn(reduced, materials)), baked: await from(drawn(baked.meshes[0], baked.materials)) }
}

const rippled = moved(fixtureSkirt({ segments: 128, rings: 48 }), ([x, y, z]) => {
  const swell = 1 + 0.012 * Math.sin(16 * Math.atan2(y, x) + 70 * z)
  return [x * swell, y * swell, z]
})

test.each([
  ['its own UVs', (cloth) => cloth],
  ['mirrored UVs', (cloth) => ({ ...cloth, uvs: cloth.uvs.map((value, at) => (at % 2 ? value : 1 - value)) })],
  ['no UVs', (cloth) => tiled(cloth, 0)],
  ['its faces inside out', insideOut],
])('a coarse skirt with %s is shaded like the rippled one', async (_name, change) => {
  const { plain, baked } = await differences(change(rippled), change(fixtureSkirt({ segments: 48 })), [
    plainMaterial('Fabric', WHITE),
  ])
  expect(baked).toBeLessThan(plain / 2)
})

test("a source's colour and normal maps are read through their own transforms", async () => {
  const transform = { offset: [0.2, 0], rotation: 0, scale: [2, 1] }
  const material = {
    ...plainMaterial('Print', WHITE),
    baseColorTexture: {
      ...(await texture(32, (x) => (x < 16 ? [250, 240, 200, 255] : [90, 90, 250, 255]))),
      transform,
    },
    normalTexture: await texture(32, (x, y) => [x < 16 ? 70 : 185, y < 16 ? 70 : 185, 225, 255]),
  }
  expect((await differences(coarse, coarse, [material])).baked).toBeLessThan(0.004)
})

test.each([
  ['the right way round', (cloth) => cloth],
  ['inside out', insideOut],
])('a dropped band is baked into cloth that is %s, and shades it', async (_name, change) => {
  const cloth = change(tube({ top: 1, bottom: 0.6, radius: 0.2, segments: 48, rings: 8 }))
  const band = inMaterial(tube({ top: 0.9, bottom: 0.85, radius: 0.21, segments: 48 }), 1)
  const baked = await bake(joinCloths([cloth, band]), cloth, [plainMaterial('Cloth', RED), plainMaterial('Band', BLUE)])
  const [material] = usedBy(baked)
  const colors = await underFaces(baked.meshes[0], material.baseColorTexture)
  expect(colors.filter(([, , blue]) => blue === 255)).toHaveLength(96)
  expect(colors.filter(([red]) => red === 255)).toHaveLength(7 * 96)
  const light = (await underFaces(baked.meshes[0], material.occlusionTexture)).map(([value]) => value)
  expect(Math.min(...light.slice(-96))).toBe(255)
  expect(Math.min(...light)).toBeLessThan(250)
})

test('a band that reduction kept is not baked into the cloth under it', async () => {
  const shapes = [
    tube({ top: 1, bottom: 0.6, radius: 0.2 }),
    inMaterial(tube({ top: 0.9, bottom: 0.7, radius: 0.21 }), 1),
  ]
  const baked = await bake(shapes, shapes, [plainMaterial('Cloth', RED), plainMaterial('Band', BLUE)])
  expect(usedBy(baked)).toHaveLength(1)
  const colors = await Promise.all(baked.meshes.map((mesh) => underFaces(mesh, usedBy(baked)[0].baseColorTexture)))
  expect(colors.map((texels) => [...new Set(texels.map(String))])).toEqual([['255,0,0,255'], ['0,0,255,255']])
})

test('transparent cloth gets a second material, and factors that differ become maps', async () => {
  const cloth = joinCloths([coarse, inMaterial(upper, 1)])
  const baked = await bake(cloth, cloth, [
    { ...plainMaterial('Marked for blending', RED), alphaMode: 'BLEND', roughness: 1, metallic: 0 },
    { ...plainMaterial('Tulle', [0, 0, 1, 0.4]), alphaMode: 'BLEND', roughness: 0.2, metallic: 1, emissive: [0, 1, 0] },
  ])
  expect(usedBy(baked).map(({ alphaMode }) => alphaMode)).toEqual(['OPAQUE', 'BLEND'])
  const ends = async (slot) => {
    const texels = await underFaces(baked.meshes[0], usedBy(baked)[1][slot])
    return `${texels[0]} ${texels.at(-1)}`
  }
  expect(await ends('baseColorTexture')).toBe('255,0,0,255 0,0,255,102')
  expect(await ends('metallicRoughnessTexture')).toBe('0,255,0,255 0,51,255,255')
  expect(await ends('emissiveTexture')).toBe('0,0,0,255 0,255,0,255')
})

test('a map is padded to its edges, so no background reaches its mip levels', async () => {
  const cloth = joinCloths([coarse, inMaterial(upper, 1)])
  const baked = await bake(cloth, cloth, [plainMaterial('Red', RED), plainMaterial('Blue', BLUE)])
  const { data } = await decodeImage(usedBy(baked)[0].baseColorTexture.bytes)
  expect(data.every((red, at) => at % 4 > 0 || red + data[at + 2] === 255)).toBe(true)
})

test('a tiling weave keeps its own material and UVs, unless it is to be baked', async () => {
  const baseColorTexture = await texture(16, (x, y) => ((x + y) % 2 ? [255, 255, 255, 255] : [0, 0, 0, 255]))
  const materials = ['Front', 'Back'].map((name) => ({ ...plainMaterial(name, WHITE), baseColorTexture }))
  const cloth = tiled(joinCloths([coarse, inMaterial(upper, 1)]), 60)
  const baked = await bake(cloth, cloth, materials)
  expect(usedBy(baked)).toEqual([materials[0]])
  expect(baked.kept[0].reason).toContain('weave')
  const bead = tube({ top: 1.1, bottom: 1.09, radius: 0.004, centre: [0.205, 0], segments: 6, rings: 1 })
  expect((await bake(joinCloths([cloth, bead]), cloth, materials)).notKept).toEqual([
    expect.stringContaining('1 small piece'),
  ])
  const corners = ({ wedges, uvs }) => wedges.map((wedge) => uvs[wedge * 2] * 1000 + uvs[wedge * 2 + 1])
  expect(corners(baked.meshes[0])).toEqual(corners(cloth))
  expect(usedBy(await bake(cloth, cloth, materials, { ...SMALL, bakesWeaves: true }))[0].name).toBe('Legs')
})

test('attributes, morph targets, variants and extensions are kept or named', async () => {
  const sheen = { KHR_materials_sheen: { sheenColorFactor: [1, 1, 1] } }
  const materials = [
    { ...plainMaterial('Velvet'), extensions: sheen },
    plainMaterial('Cotton'),
    { ...plainMaterial('Sash'), variants: [{ name: 'Night', material: plainMaterial('Dark', BLUE) }] },
  ]
  const joined = joinCloths([coarse, inMaterial(upper, 1), inMaterial(fixtureSkirt({ top: 0.3, bottom: 0.2 }), 2)])
  const targets = [{ name: 'Puff', positions: joined.positions.map((value) => value / 10) }]
  const cloth = { ...joined, targets, attributes: { _WIND: { size: 2, values: joined.uvs } } }
  const baked = await bake(cloth, cloth, materials)
  expect(usedBy(baked)).toMatchObject([{ name: 'Legs', extensions: sheen }, materials[2]])
  expect(baked.notKept).toEqual([expect.stringMatching(/Cotton with Velvet, whose KHR_materials_sheen/)])
  const wind = ({ wedges, attributes }) => Array.from(wedges, (wedge) => attributes._WIND.values[wedge * 2])
  expect([wind(baked.meshes[0]), baked.meshes[0].targets]).toEqual([wind(cloth), targets])
})

test('cloth is opaque if its texture is transparent only between its panels', async () => {
  const cloth = { ...coarse, uvs: coarse.uvs.map((value) => 0.125 + value * 0.75) }
  const modeWith = async (isClear) => {
    const baseColorTexture = await texture(32, (x, y) => [200, 200, 200, isClear(x, y) ? 0 : 255])
    const baked = await bake(cloth, cloth, [{ ...plainMaterial('Knit', WHITE), alphaMode: 'BLEND', baseColorTexture }])
    return usedBy(baked)[0].alphaMode
  }
  expect(await modeWith((x, y) => Math.min(x, y) < 5 || Math.max(x, y) > 26)).toBe('OPAQUE')
  expect(await modeWith((x, y) => x === 16 && y === 16)).toBe('BLEND')
})
