import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, it } from 'vitest'
import { hashBytes } from '../../../src/engine/files/hash'
import { readBody } from '../../../src/engine/formats/gltf/read-body'
import { readSkinnedGarment } from '../../../src/engine/formats/gltf/read-skinned'
import { boundsOf, mergeMeshes } from '../../../src/engine/geometry/mesh'
import { poseMesh, skinMatrices } from '../../../src/engine/geometry/rig'
import { findHiddenFaces } from '../../../src/engine/hiding/hidden-faces'
import { Openings } from '../../../src/engine/hiding/openings'
import { frameBounds } from '../../../src/engine/render/camera'
import { drawScene } from '../../../src/engine/render/draw'
import { buildSkin } from '../../../src/engine/sample/rigging'
import { run as exportStage } from '../../../src/engine/stages/export'
import { listPoses } from '../../../src/engine/sweep/pose-list'
import { posePart } from '../../../src/engine/sweep/posed-scene'
import { penetrationSchema } from '../../../src/shared/config/penetration'
import { runCli } from '../../helpers/cli'
import { fixtureBody, fixtureGarment, LEG_X, tube } from '../../helpers/fixture'
import { copyOfSample } from '../../helpers/sample'
import { stepContext } from '../../helpers/step-context'
import { validateGlb } from '../../helpers/validate-glb'

const EXPORT = { set: 'Test', gender: 'Any', out_dir: 'extras', hide_body: true, lods: [0.5, 0.25] }
let sample
let body
let garment
const exported = (ending) => join(sample.workspace, 'extras', `Any_Test_Legs${ending}`)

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
  const sweep = {
    anim_pack: sample.packPath,
    clips: ['Idle', 'Walk', 'Dance'],
    frames_per_clip: 5,
    pose_source: 'both',
  }
  const { frames } = await listPoses(body, penetrationSchema.parse(sweep))
  let views = 0
  for (const { label, pose = body.rig.rest } of frames) {
    const matrices = skinMatrices(body.rig, pose)
    const cloths = garment.parts.map((part) => ({ ...part.mesh, positions: posePart(part, matrices) }))
    const skins = [body, trimmed].map(({ mesh }) => ({ ...mesh, positions: poseMesh(mesh, matrices) }))
    for (let i = 0; i < 3; i++, views++) {
      const camera = frameBounds(
        boundsOf(cloths[0].positions),
        [Math.cos(views), Math.sin(views), 2 * Math.sin(views * 2.3)],
        1,
      )
      const [whole, cut] = await Promise.all(
        skins.map((skin) =>
          drawScene(
            { objects: [skin, ...cloths].map((mesh) => ({ mesh, color: [9, 9, 9] })), camera },
            { width: 256, height: 256, samples: 1 },
          ),
        ),
      )
      const holes = whole.depth.filter(
        (depth, pixel) => whole.objectIds[pixel] === 0 && cut.depth[pixel] > depth + 0.002,
      )
      expect([label, holes.length]).toEqual([label, 0])
    }
  }
}, 120_000)

it('keeps skin that shows through an opening far from it', () => {
  const skin = {
    positions: Float32Array.of(-0.01, 0, 0.9, 0.01, 0, 0.9, 0, 0.01, 0.9),
    indices: Uint32Array.of(0, 1, 2),
  }
  const staysUnseen = (capped) => {
    const openings = new Openings(mergeMeshes([skin, tube({ top: 1.4, bottom: 0.4, radius: 0.1, capped })]), 1)
    const isUnseen = Uint8Array.of(1)
    for (let pose = 0; pose < 40; pose++) openings.markSeen(isUnseen)
    return isUnseen[0] === 1
  }
  expect([staysUnseen(true), staysUnseen(false)]).toEqual([true, false])
})

it('hides nothing behind cloth that lets light through', async () => {
  const materials = garment.materials.map((material) => ({ ...material, alphaMode: 'BLEND' }))
  expect(await findHiddenFaces(body, { ...garment, materials }, [])).toHaveLength(0)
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
