import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { findHiddenFaces } from '../../../../src/engine/cloth/hidden-skin/hidden-faces'
import { SightSearch } from '../../../../src/engine/cloth/hidden-skin/sight-search'
import { withSolidMaterials } from '../../../../src/engine/cloth/hidden-skin/solid-materials'
import { encodePng } from '../../../../src/engine/core/image/image'
import { buildSkin } from '../../../../src/engine/core/mannequin/rigging'
import { hashBytes } from '../../../../src/engine/io/files/hash'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { run as exportStage } from '../../../../src/engine/pipeline/stages/export'
import { resolveConfig } from '../../../../src/engine/project/config/resolve'
import { runCli } from '../../../helpers/cli'
import { fixtureBody, fixtureGarment, LEG_X, tube } from '../../../helpers/fixture'
import { countHoles, movesOf } from '../../../helpers/holes'
import { copyOfSample } from '../../../helpers/sample'
import { stepContext } from '../../../helpers/step-context'
import { validateGlb } from '../../../helpers/validate-glb'

const EXPORT = { set: 'Test', gender: 'Any', out_dir: 'extras', hide_body: true, lods: [0.5, 0.25] }
let sample
let body
let garment
const exported = (ending) => join(sample.workspace, 'extras', `Any_Test_Legs${ending}`)

const holeCheck = async () => ({
  ...(await movesOf(body, sample.packPath)),
  moments: 40,
  size: 320,
  seed: 1,
})

beforeAll(async () => {
  sample = await copyOfSample()
  writeFileSync(sample.config('extras'), JSON.stringify({ name: 'extras', extends: 'trousers.json', export: EXPORT }))
  await runCli(['run', sample.config('extras'), '--no-gate-stop', '--qc', 'light'])
  body = await readBody(sample.bodyPath)
  garment = await readSkinnedGarment(exported('.glb'), body)
}, 120_000)

it('exports a trimmed body that looks the same as the whole one from all round, in poses between those swept', async () => {
  const trimmed = await readBody(exported('_body.glb'))
  const mask = JSON.parse(readFileSync(exported('_body_mask.json'), 'utf8'))
  expect(await validateGlb(readFileSync(exported('_body.glb')))).toEqual([])
  expect(mask.hidden_faces.length).toBeGreaterThan(mask.faces / 20)
  expect(trimmed.mesh.indices.length / 3).toBe(body.mesh.indices.length / 3 - mask.hidden_faces.length)
  expect(countHoles(body, garment, mask.hidden_faces, await holeCheck()).pixels).toBe(0)
}, 120_000)

it('counts the pixels of a hole', async () => {
  const everyTenth = [...Array(body.mesh.indices.length / 3).keys()].filter((face) => face % 10 === 0)
  expect(countHoles(body, garment, everyTenth, { ...(await holeCheck()), moments: 1 }).pixels).toBeGreaterThan(0)
})

describe('a patch of skin in a tube', () => {
  const patch = { positions: Float32Array.of(0, 0, 0.9, 0.01, 0, 0.9, 0, 0.01, 0.9), indices: Uint32Array.of(0, 1, 2) }
  const closed = tube({ top: 1.4, bottom: 0.4, radius: 0.1, capped: true })
  const staysUnseen = (cloth) => {
    const isUnseen = Uint8Array.of(1)
    new SightSearch(patch, cloth, new Float32Array(), isUnseen).look(40)
    return isUnseen[0] === 1
  }

  it('stays unseen while the tube is closed', () => expect(staysUnseen(closed)).toBe(true))

  it('is seen through an end far from it', () => {
    expect(staysUnseen(tube({ top: 1.4, bottom: 0.4, radius: 0.1 }))).toBe(false)
  })

  it('is seen where a tip of the cloth dips under it', () => {
    const funnel = {
      positions: Float32Array.of(0.003, 0.003, 0.8995, 0.1, 0, 1, -0.05, 0.09, 1, -0.05, -0.09, 1, 0, 0, 0.8),
      indices: Uint32Array.of(0, 1, 2, 0, 2, 3, 0, 3, 1, 4, 2, 1, 4, 3, 2, 4, 1, 3),
    }
    expect(staysUnseen(funnel)).toBe(false)
  })
})

it("sweeps the author's own clips in either QC mode, and leaves resolved.json alone", async () => {
  const penetration = { clips: ['Jog'] }
  const qc = { deep: { expect: { penetration: { clips: ['Roll'] } } } }
  const config = { name: 'own', extends: 'extras.json', export: { hide_clips: ['Sit'] }, expect: { penetration }, qc }
  writeFileSync(sample.config('own'), JSON.stringify(config))
  for (const mode of ['light', 'deep'] as const) {
    const { config, resolved } = await resolveConfig({ configPath: sample.config('own'), qc: mode })
    expect(config.export?.hide_clips).toEqual(['Sit', 'Jog', 'Walk', 'Roll'])
    expect(resolved.export).toMatchObject({ hide_clips: ['Sit'] })
  }
})

it('hides nothing behind cloth that lets light through', () => {
  const materials = garment.materials.map((material) => ({ ...material, alphaMode: 'BLEND' }))
  expect(findHiddenFaces(body, { ...garment, materials }, { frames: [], held: [body.rig.rest] })).toHaveLength(0)
})

it('hides skin behind single-sided cloth only where the cloth faces outward', () => {
  const materials = garment.materials.map((material) => ({ ...material, doubleSided: false }))
  const hiddenBy = (parts) => findHiddenFaces(body, { parts, materials }, { frames: [], held: [body.rig.rest] }).length
  const insideOut = garment.parts.map((part) => ({
    ...part,
    mesh: { ...part.mesh, indices: part.mesh.indices.toReversed() },
  }))
  expect(hiddenBy(garment.parts)).toBeGreaterThan(500)
  expect(hiddenBy(insideOut)).toBe(0)
})

it('takes blended cloth for solid only if no texel lets light through', async () => {
  const blended = async (alpha, factor = 1) => {
    const bytes = await encodePng({ width: 2, height: 1, data: Uint8Array.of(9, 9, 9, 255, 9, 9, 9, alpha) })
    const baseColorTexture = { name: 'weave', mimeType: 'image/png', bytes }
    return { ...garment.materials[0], alphaMode: 'BLEND', baseColor: [1, 1, 1, factor], baseColorTexture }
  }
  const materials = await Promise.all([blended(255), blended(200), blended(255, 0.8)])
  const solid = await withSolidMaterials({ ...garment, materials })
  expect(solid.materials.map(({ alphaMode }) => alphaMode)).toEqual(['OPAQUE', 'BLEND', 'BLEND'])
})

it("exports levels of detail whose vertices have the garment's own weights", async () => {
  const weightsOf = ({ skin }, vertex) =>
    [skin.joints, skin.weights]
      .map((values) => Array.from(values.subarray(vertex * 4, vertex * 4 + 4), (value) => value.toFixed(4)))
      .join()
  const vertices = ({ mesh }) => [...Array(mesh.positions.length / 3).keys()]
  const [full] = garment.parts
  const known = new Set(vertices(full).map((vertex) => weightsOf(full, vertex)))
  for (const [level, share] of EXPORT.lods.entries()) {
    const path = exported(`_lod${level + 1}.glb`)
    const [lod] = (await readSkinnedGarment(path, body)).parts
    expect(await validateGlb(readFileSync(path))).toEqual([])
    expect(lod.mesh.indices.length / full.mesh.indices.length).toBeCloseTo(share, 1)
    expect(vertices(lod).filter((vertex) => !known.has(weightsOf(lod, vertex)))).toEqual([])
  }
})

it('exports levels of detail that show no skin in motion', async () => {
  for (const level of [1, 2]) {
    const args = ['--body', sample.bodyPath, '--anim', sample.packPath, '--clips', 'Walk', '--frames', '7', '--json']
    const { stdout } = await runCli(['check', exported(`_lod${level}.glb`), ...args])
    expect(JSON.parse(stdout).metrics.mean_poke_cm2).toBeLessThan(0.3)
  }
})

it("exports the same bytes whatever the gate's clips are", async () => {
  const body = fixtureBody()
  const mesh = tube({ top: 0.85, bottom: 0.15, radius: 0.086, centre: [LEG_X, 0], capped: true })
  const skin = buildSkin(body.rig, mesh.positions, () => ({ ThighL: 1 }))
  const hashes = async (penetration) => {
    const config = { parts: { Skirt: {} }, export: EXPORT, expect: { penetration } }
    const context = stepContext({ config, body, checkpoints: { skin: fixtureGarment({ mesh, skin }) } })
    await exportStage(context)
    return [...context.written.values()].map((bytes) => hashBytes(bytes))
  }
  const light = await hashes({ clips: ['Walk'], frames_per_clip: 1, pose_source: 'clips' })
  expect(light).toHaveLength(5)
  expect(await hashes({ clips: ['Dance'], frames_per_clip: 'all', anim_pack: sample.packPath })).toEqual(light)
}, 60_000)
