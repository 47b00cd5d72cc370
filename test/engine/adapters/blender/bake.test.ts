import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { encodePng } from '../../../../src/engine/core/image/image'
import { readImage } from '../../../../src/engine/io/image/read-image'
import { BLENDERS, blenderWorkspace, canStandIn, standInBlender } from '../../../helpers/blender'
import { runCli } from '../../../helpers/cli'
import { asSource, fixtureSkirt, moved, plainMaterial } from '../../../helpers/fixture'
import { tempFolder } from '../../../helpers/temp-folder'
import { validateGlb } from '../../../helpers/validate-glb'

const config = { bake: true, parts: { Skirt: { slot: 'Legs', tris: 300 } }, skin: { repair: false }, expect: {} }
const [RED, BLUE] = [
  [200, 30, 30, 255],
  [30, 30, 200, 255],
]
const rows = (...colors) => encodePng({ width: 1, height: colors.length, data: Uint8Array.from(colors.flat()) })

/** Red above and blue below, tiled round the skirt, with fine pleats that 300 triangles cannot hold. */
async function pleatedSource() {
  const dense = fixtureSkirt({ segments: 240 })
  const pleated = moved(dense, ([x, y, z]) => {
    const swell = 1.02 + 0.01 * Math.sin(40 * Math.atan2(y, x))
    return [x * swell, y * swell, z]
  })
  const bytes = await rows(...Array(8).fill(RED), ...Array(8).fill(BLUE))
  const baseColorTexture = { name: 'stripes', mimeType: 'image/png', bytes }
  const uvs = dense.uvs.map((value, at) => (at % 2 ? value : value * 5))
  return asSource({ Skirt: { ...pleated, uvs } }, [{ ...plainMaterial('Fabric', [1, 1, 1, 1]), baseColorTexture }])
}

/** The height of each face's middle, and the texel there. */
async function underFaces({ positions, indices, wedges, uvs }, texture) {
  const { width, height, data } = await readImage(texture.bytes)
  return Array.from({ length: indices.length / 3 }, (_, face) => {
    const mean = (value) => (value(face * 3) + value(face * 3 + 1) + value(face * 3 + 2)) / 3
    const [u, v] = [0, 1].map((axis) => mean((corner) => uvs[wedges[corner] * 2 + axis]))
    const at = (Math.floor(v * height) * width + Math.floor(u * width)) * 4
    return { z: mean((corner) => positions[indices[corner] * 3 + 2]), texel: [...data.subarray(at, at + 4)] }
  })
}

test.each(BLENDERS)('$name bakes colour, pleats and occlusion onto an atlas', async ({ blender }) => {
  const { garment, glbPath, exported } = await blenderWorkspace(blender, { config, source: await pleatedSource() })
  const { code, output } = await garment('run')
  expect(code, output).toBe(0)
  expect(await validateGlb(readFileSync(glbPath))).toEqual([])
  expect(readFileSync(glbPath).includes('"TANGENT"')).toBe(true)
  const { parts, materials } = await exported()
  const { mesh } = parts[0]
  expect(mesh.uvs.every((value) => value >= 0 && value <= 1)).toBe(true)
  const colors = await underFaces(mesh, materials[0].baseColorTexture)
  const colorsAt = (low, high) => new Set(colors.filter(({ z }) => z > low && z < high).map(({ texel }) => `${texel}`))
  expect([...colorsAt(0.87, 1.05), ...colorsAt(0.6, 0.78)]).toEqual([`${RED}`, `${BLUE}`])
  const normals = (await underFaces(mesh, materials[0].normalTexture)).map(({ texel }) => texel)
  expect(normals.every(([, , blue]) => blue > 170)).toBe(true)
  expect(normals.filter(([red, green]) => Math.hypot(red - 128, green - 128) > 12).length).toBeGreaterThan(60)
  const occlusion = await underFaces(mesh, materials[0].occlusionTexture)
  expect(occlusion.filter(({ texel }) => texel[0] > 180).length).toBeGreaterThan(250)
})

describe.skipIf(!canStandIn)('a Blender that misbehaves', () => {
  async function baking(colorOf) {
    const folder = tempFolder()
    for (const map of ['normal', 'occlusion', 'color']) writeFileSync(join(folder, map), await rows(colorOf(map)))
    return `for (const map of ['normal', 'occlusion', 'color'])
      fs.copyFileSync(join(${JSON.stringify(folder)}, map), join(after('--'), 'part0_' + map + '.png'))
      fs.writeFileSync(join(after('--'), 'result.json'), '{}')`
  }
  const blackIn = (black) => baking((map) => (map === black ? [0, 0, 0, 255] : BLUE))

  test.each([
    ['leaves no result', async () => '', 'reported success but left no result'],
    ['crashes', async () => "process.kill(process.pid, 'SIGSEGV')", 'Blender crashed (SIGSEGV)'],
    ['saves no map', async () => "fs.writeFileSync(join(after('--'), 'result.json'), '{}')", 'map is missing'],
    ['bakes black occlusion', () => blackIn('occlusion'), 'the baked occlusion map is black'],
    ['bakes black colour', () => blackIn('color'), 'the baked color map is black'],
  ])('and %s ends the run with 3', async (_name, behaviour, message) => {
    const { garment, glbPath } = await blenderWorkspace(standInBlender(await behaviour()), { config })
    const { code, stderr } = await garment('run')
    expect([code, existsSync(glbPath)]).toEqual([3, false])
    expect(stderr).toContain(message)
  })

  test('and hangs is stopped at its limit', async () => {
    const { configPath, env, glbPath } = await blenderWorkspace(standInBlender('setInterval(() => {}, 1000)'), {
      config,
    })
    const run = (limit) => runCli(['run', configPath], { env: { ...env, GARMENT_BLENDER_TIMEOUT_S: limit } })
    const { code, stderr } = await run('0.2')
    expect([code, existsSync(glbPath)]).toEqual([3, false])
    expect(stderr).toContain('Blender did not finish within 0.2 s')
    expect((await run('5 min')).stderr).toContain('a number of seconds')
  })

  test('is not suspected when the cloth is black', async () => {
    const source = asSource({ Skirt: fixtureSkirt() }, [plainMaterial('Satin', [0, 0, 0, 1])])
    const { garment } = await blenderWorkspace(standInBlender(await blackIn('color')), { config, source })
    expect((await garment('run')).code).toBe(0)
  })
})
