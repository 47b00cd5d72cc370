import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { boundsOf } from '../../../../src/engine/core/geometry/mesh'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { garmentStatus } from '../../../../src/engine/pipeline/status/garment-status'
import { listBackups } from '../../../../src/engine/project/work/backups'
import { BLENDERS, blenderWorkspace, inBlender, paintHem } from '../../../helpers/blender'
import { fixtureBody, fixtureSkirt } from '../../../helpers/fixture'

const parts = { Skirt: { slot: 'Legs' }, Waist: { type: 'bodyshell', band_z: [1.1, 1.2], slot: 'Legs' } }

test.each(BLENDERS)('a weight edit in $name reaches the GLB, and is never overwritten', async ({ blender }) => {
  const { garment, workDir, configPath, hasPaintedHem, changeConfig } = await blenderWorkspace(blender, {
    config: { parts },
  })
  const path = join(workDir, '50_skin.blend')
  const opened = await garment('blender', '--write-only')
  expect(opened.stdout, opened.stderr).toContain('50_skin.blend')
  expect((await garmentStatus({ configPath })).files).toContain(path)
  expect(await paintHem(blender, path)).toContain("OBJECTS ['BODY', 'BODY_SHELL', 'GARM_Skirt', 'RIG']")
  const edited = readFileSync(path)

  const checked = await garment('run')
  expect(checked.output).toContain('The hand edits in edits/skirt/50_skin.blend stand in for skin.')
  expect(checked.output).toMatch(/G5 +pass +\d/)
  expect(await hasPaintedHem()).toBe(true)

  changeConfig((config) => Object.assign(config.parts.Skirt, { offset_mm: 8 }))
  const asked = await garment('run', '--force')
  expect(asked.code).toBe(3)
  expect(asked.stderr).toContain('--edits keep')
  await garment('blender', '--write-only')
  await garment('blender', '--edits', 'keep')
  expect((await garment('run')).code).toBe(0)
  expect([await hasPaintedHem(), readFileSync(path).equals(edited)]).toEqual([true, true])

  await garment('blender', '--edits', 'discard')
  expect((await garment('run')).code).toBe(0)
  expect(await hasPaintedHem()).toBe(false)
  expect(readFileSync(listBackups(workDir)[0].copy).equals(edited)).toBe(true)
})

describe.each(BLENDERS.slice(-1))('in $name', ({ blender }) => {
  test('a shape edit is skinned, beside a checkpoint that was there before', async () => {
    const { garment, workDir, exported } = await blenderWorkspace(blender)
    mkdirSync(workDir, { recursive: true })
    writeFileSync(join(workDir, '20_fit.blend'), 'years of work')
    await garment('blender', '--stage', 'fit', '--write-only')
    const lengthen = `bpy.ops.wm.open_mainfile(filepath=path)
for vertex in bpy.data.objects["GARM_Skirt"].data.vertices:
    vertex.co.z -= 0.04 * (vertex.co.z < 0.6)
bpy.data.objects["GARM_Skirt"].hide_viewport = True
bpy.ops.wm.save_mainfile()`
    await inBlender(blender, lengthen, { path: join(workDir, '20_fit.builtin.blend') })
    await garment('run')
    expect(boundsOf((await exported()).parts[0].mesh.positions).min[2]).toBeLessThan(0.53)
    expect(readFileSync(join(workDir, '20_fit.blend'), 'utf8')).toBe('years of work')
  })

  test("an edit keeps the source's vertex colours and morph targets, in a level of detail too", async () => {
    const config = {
      source: 'skirt.glb',
      align: { scale_z: 1 },
      parts: { Skirt: { slot: 'Legs', weights: 'skirt' } },
      export: { set: 'Test', gender: 'Female', out_dir: 'out', lods: [0.5] },
    }
    const { garment, workspace, workDir, glbPath, hasPaintedHem } = await blenderWorkspace(blender, { config })
    const skirt = fixtureSkirt()
    const mesh = {
      ...skirt,
      attributes: { COLOR_0: { size: 3, values: new Float32Array(skirt.uvs.length * 1.5).map((_, i) => (i % 3) / 2) } },
      targets: [{ name: 'Lift', positions: skirt.positions.map((_, i) => (i % 3 === 2 ? 0.02 : 0)) }],
    }
    const slots = (skirt.positions.length / 3) * 4
    const skin = { joints: new Uint16Array(slots), weights: new Float32Array(slots).map((_, i) => +(i % 4 === 0)) }
    const body = fixtureBody()
    const source = await writeGlb({ rig: body.rig, materials: [], meshes: [{ name: 'Skirt', mesh, skin }] })
    writeFileSync(join(workspace, 'skirt.glb'), source)
    await garment('blender', '--write-only')
    await paintHem(blender, join(workDir, '50_skin.blend'))
    const { output } = await garment('run')
    expect(await hasPaintedHem(), output).toBe(true)
    for (const path of [glbPath, glbPath.replace('.glb', '_lod1.glb')]) {
      const { attributes, targets } = (await readSkinnedGarment(path, body)).parts[0].mesh
      expect(attributes.COLOR_0.values.every((value, i) => value === (i % 3) / 2)).toBe(true)
      expect(targets.map(({ name }) => name)).toEqual(['Lift'])
      expect(boundsOf(targets[0].positions).min[2]).toBeGreaterThan(0.015)
    }
  })

  test("a weight edit still follows the body's sliders", async () => {
    const { garment, workDir, bodyPath, exported, hasPaintedHem } = await blenderWorkspace(blender)
    const { rig, mesh, materials } = fixtureBody()
    const targets = [{ name: 'Heavy', positions: mesh.positions.map((value, i) => (i % 3 === 2 ? 0 : value * 0.08)) }]
    const meshes = [{ name: 'Body', mesh: { ...mesh, targets }, skin: mesh.skin }]
    writeFileSync(bodyPath, await writeGlb({ rig, materials, meshes }))
    await garment('blender', '--write-only')
    await paintHem(blender, join(workDir, '50_skin.blend'))
    const { output } = await garment('run')
    expect(await hasPaintedHem(), output).toBe(true)
    expect((await exported()).parts[0].mesh.targets.map(({ name }) => name)).toEqual(['Heavy'])
  })

  test('weights are neither taken from an edit nor offered for one once the cloth swings', async () => {
    const { garment, workDir, changeConfig } = await blenderWorkspace(blender)
    const refusal = { code: 3, stderr: expect.stringContaining('Skirt swings') }
    await garment('blender', '--write-only')
    await paintHem(blender, join(workDir, '50_skin.blend'))
    changeConfig((config) => Object.assign(config.parts.Skirt, { swing: true }))
    await garment('blender', '--edits', 'keep')
    expect(await garment('run')).toMatchObject(refusal)
    await garment('blender', '--edits', 'discard')
    expect(await garment('blender', '--write-only')).toMatchObject(refusal)
  })

  test('an edit that leaves a vertex without weights is refused', async () => {
    const { garment, workDir, glbPath } = await blenderWorkspace(blender)
    await garment('blender', '--write-only')
    const erase = `bpy.ops.wm.open_mainfile(filepath=path)
for group in bpy.data.objects["GARM_Skirt"].vertex_groups:
    group.remove([7])
bpy.ops.wm.save_mainfile()`
    await inBlender(blender, erase, { path: join(workDir, '50_skin.blend') })
    const { code, stderr } = await garment('run')
    expect([code, existsSync(glbPath)]).toEqual([3, false])
    expect(stderr).toContain('GARM_Skirt: Vertex 7 has no weights')
  })
})
