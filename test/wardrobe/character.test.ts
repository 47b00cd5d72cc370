import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { Logger, NodeIO } from '@gltf-transform/core'
import { describe, expect, it } from 'vitest'
import { Deformer } from '../../src/engine/core/geometry/deformer'
import { poseMesh, skinMatrices } from '../../src/engine/core/geometry/rig'
import { swingIn } from '../../src/engine/core/geometry/swing-playback'
import { STEP_SECONDS } from '../../src/engine/core/geometry/swing-solver'
import { buildSkin } from '../../src/engine/core/mannequin/rigging'
import { readSkinnedGarment } from '../../src/engine/io/gltf/read-skinned'
import { runGarment } from '../../src/engine/pipeline/runner/run'
import { viewState } from '../../src/shared/wardrobe/looks'
import { findClashes } from '../../src/wardrobe/character/clashes'
import { importGarment } from '../../src/wardrobe/character/models'
import { parsePose, poseOf } from '../../src/wardrobe/character/poses'
import { posedGarment } from '../../src/wardrobe/character/studio'
import { updateItem } from '../../src/wardrobe/items'
import { readLook } from '../../src/wardrobe/looks'
import { regenerate, tryOn } from '../../src/wardrobe/loop/try-on'
import { profileContents, updateProfile } from '../../src/wardrobe/profiles'
import { restoreRevision } from '../../src/wardrobe/revisions'
import { realServices } from '../../src/wardrobe/session'
import { Store } from '../../src/wardrobe/store/store'
import { addGarment } from '../../src/wardrobe/workspace/from-garment'
import { fixtureBody, fixtureClip, fixtureGarment, fixturePose, tube } from '../helpers/fixture'
import { fixtureWorkspace, writePackFile } from '../helpers/fixture-files'
import { STIFF, stridingSkirt } from '../helpers/striding-skirt'
import { SHAPES, swingGlb, swung } from '../helpers/swing'
import { tempFolder } from '../helpers/temp-folder'
import { refusedWith } from '../helpers/wardrobe'

const run = (configPath) =>
  runGarment({ configPath, gateStop: false }, { emit: () => {}, signal: new AbortController().signal })

async function withSkirt(files = fixtureWorkspace()) {
  const { workspace, configPath, ...rest } = await files
  await run(configPath)
  const session = { store: new Store(join(workspace, 'wardrobe')), services: realServices() }
  const [item] = await addGarment(session, { configPath })
  return { session, item, configPath, ...rest }
}

describe('a character', () => {
  it('wears the latest export, says where the body shows through it, and keeps the earlier picture', async () => {
    const { session, item, configPath, configure } = await withSkirt(stridingSkirt())
    const itemId = item.item_id
    expect(await addGarment(session, { configPath })).toEqual([item])
    expect(item).toMatchObject({ colors: ['red'], qc: { state: 'light-pass' } })
    await updateProfile(session, { pose: 'stride' })
    updateItem(session, { itemId, colors: ['teal'] })
    const first = await tryOn(session, { views: ['side'] })
    const [{ outfit: sound }] = first.views
    expect([viewState(sound), first.compliment]).toEqual(['verified', expect.any(String)])

    configure(STIFF)
    await run(configPath)
    const second = await tryOn(session, { views: ['side'], occasion: 'work' })
    const [{ outfit: faulty }] = second.views
    expect(faulty.notes).toEqual([expect.stringMatching(/thigh shows through skirt over \d+ cm²/i)])
    expect([viewState(faulty), second.compliment, faulty.score < sound.score]).toEqual(['clipping', undefined, true])
    expect(profileContents(session, {}).items).toMatchObject([
      { item_id: itemId, colors: ['teal'], qc: { state: 'failing' } },
    ])

    const id = first.look_id
    expect(readLook(session, { id }).outdated).toEqual(['skirt'])
    expect(await regenerate(session, { id })).toMatchObject({
      outdated: [],
      views: [{ outfit: { notes: faulty.notes } }],
    })
    expect(restoreRevision(session, { revisionId: sound.current_revision_id })).toMatchObject({
      outdated: ['skirt'],
      views: [{ outfit: { notes: [], score: sound.score } }],
    })
  })

  it('keeps garments of one name from two workspaces apart, and wears its own copy when the file has gone', async () => {
    const { session, item } = await withSkirt()
    const workspace = tempFolder()
    cpSync(dirname(dirname(item.source.garment.configPath)), workspace, { recursive: true })
    const configPath = join(workspace, 'configs', 'skirt.json')
    await run(configPath)
    const [other] = await addGarment(session, { configPath })
    expect(profileContents(session, {}).items.map(({ name }) => name)).toEqual([
      'skirt',
      `skirt (${basename(workspace)})`,
    ])
    writeFileSync(item.source.path, 'not a GLB')
    await expect(tryOn(session, { itemIds: [item.item_id] })).rejects.toThrow('has changed, and cannot be worn')
    rmSync(workspace, { recursive: true })
    expect((await tryOn(session, { itemIds: [other.item_id], views: ['front'] })).views[0].outfit.error).toBeNull()
  })

  it('draws swinging cloth hanging still, and its corrective shapes, from a glTF with files beside it too', async () => {
    const { body, garment } = await swung({ Skirt: SHAPES.skirt() })
    const [skirt] = garment.parts
    const lift = skirt.mesh.positions.map((_, at) => (at % 3 === 2 ? 0.05 : 0))
    skirt.mesh.targets = [{ name: 'corrective_lift', positions: lift }]
    skirt.driver = {
      version: 1,
      cutoff: 0,
      groups: [{ inputs: [], keys: [{ target: 'corrective_lift', directions: [] }] }],
    }
    const path = join(tempFolder(), 'skirt.gltf')
    const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT))
    await io.write(path, await io.readBinary(await swingGlb(garment)))
    const copy = join(tempFolder(), 'stored.glb')
    writeFileSync(copy, (await importGarment(path, body)).bytes)
    const stored = await readSkinnedGarment(copy, body)
    const pose = await poseOf(body, { pose: parsePose('stride'), anim_packs: [] })
    const [part] = stored.parts
    const solver = swingIn(part.swing, body.rig, pose)
    const matrices = new Deformer(body.rig, pose).matricesOf(part).slice()
    for (let step = 0; step < 300; step++) solver.advance(skinMatrices(body.rig, pose), STEP_SECONDS)
    solver.writeMatrices(matrices, part.swing.nodes)
    const settled = poseMesh(
      { positions: part.mesh.positions.map((value, at) => value + lift[at]), skin: part.skin },
      matrices,
    )
    const [{ mesh }] = posedGarment(stored, body, pose)
    expect(Math.max(...mesh.positions.map((value, at) => Math.abs(value - settled[at])))).toBeLessThan(0.002)
  })

  it('keeps its item when the garment is renamed', async () => {
    const { session, item, configPath } = await withSkirt()
    const renamed = join(dirname(configPath), 'kilt.json')
    writeFileSync(renamed, JSON.stringify({ ...JSON.parse(readFileSync(configPath, 'utf8')), name: 'kilt' }))
    rmSync(configPath)
    await run(renamed)
    expect(await addGarment(session, { configPath: renamed })).toMatchObject([{ item_id: item.item_id, qc: item.qc }])
  })

  it('is given no export that is stale', async () => {
    const { session, configPath } = await withSkirt()
    const config = JSON.parse(readFileSync(configPath, 'utf8'))
    config.parts.Skirt.offset_mm = 12
    writeFileSync(configPath, JSON.stringify(config))
    await expect(addGarment(session, { configPath })).rejects.toThrow(/is stale: parts.Skirt.offset_mm/)
  })

  it('is not dressed in another pose than its references have', async () => {
    const { session, packPath } = await withSkirt()
    await updateProfile(session, { pose: 'Walk_Loop@0.25' })
    expect((await tryOn(session, { views: ['side'] })).views[0].outfit.error).toBeNull()
    await writePackFile(packPath, [fixtureClip('Walk_Loop', 5)])
    await expect(tryOn(session, { views: ['side'] })).rejects.toMatchObject(refusedWith('ANGLE_POSE_LOCK_FAILED'))
  })

  it('reports garments that cross, but not ones that lie over each other', () => {
    const body = fixtureBody()
    const cone = (radius, bottomRadius) => {
      const mesh = tube({ top: 1, bottom: 0.6, radius, bottomRadius })
      return fixtureGarment({ mesh, skin: buildSkin(body.rig, mesh.positions, () => ({ Hips: 1 })) })
    }
    const clashes = (...garments) => findClashes(body, fixturePose({}), garments, ['A', 'B'])
    expect(clashes(cone(0.22, 0.22), cone(0.21, 0.21))).toEqual([])
    expect(clashes(cone(0.21, 0.22), cone(0.22, 0.21))).toEqual([expect.stringContaining('A and B pass through')])
  })
})
