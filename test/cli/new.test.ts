import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { expect, it } from 'vitest'
import { buildClip } from '../../src/engine/core/mannequin/rigging'
import { writeGlb } from '../../src/engine/io/gltf/write-glb'
import { proposeConfig } from '../../src/engine/services/propose/propose'
import { renamed } from '../helpers/characters'
import { runCli } from '../helpers/cli'
import { asSource, fixtureBody, fixturePose, fixtureSkirt, moved, tube } from '../helpers/fixture'
import { fixtureWorkspace, writeObjFile } from '../helpers/fixture-files'

it('writes a config that runs, and never writes over one', async () => {
  const { workspace } = await fixtureWorkspace()
  writeObjFile(join(workspace, 'garments', 'red skirt.obj'), undefined, 100)
  writeFileSync(join(workspace, 'anim', 'broken.glb'), 'glTF')
  const args = ['new', 'garments/red skirt.obj', '--body', 'bodies/body.glb']
  const made = await runCli(args, { cwd: workspace })
  expect(made).toMatchObject({ code: 0, stdout: expect.stringMatching(/centimetres[\s\S]*broken.glb was passed over/) })

  const path = join(workspace, 'configs', 'red skirt.json')
  const text = readFileSync(path, 'utf8')
  expect(text).toContain('// ')
  expect(parse(text)).toMatchObject({
    engine: 'builtin',
    source: 'garments/red skirt.obj',
    align: { scale_z: 0.01 },
    expect: { islands: { count: 1 }, penetration: { count: 'visible', anim_pack: ['anim/UAL1.glb'] } },
  })
  expect(await runCli(['run', path, '--to', 'prepare'])).toMatchObject({ code: 0 })
  expect(JSON.parse(readFileSync(join(workspace, 'work', 'red skirt', 'qc', 'g2.json'), 'utf8')).pass).toBe(true)

  writeFileSync(path, `${text}// mine`)
  expect(await runCli(args, { cwd: workspace })).toMatchObject({ code: 3, stderr: expect.stringContaining('already') })
  expect(readFileSync(path, 'utf8')).toBe(`${text}// mine`)
})

it('writes nothing when a given pack is not one', async () => {
  const { workspace } = await fixtureWorkspace()
  const args = ['new', 'garments/skirt.obj', '--body', 'bodies/body.glb', '--anim', 'bodies/body.glb', '--name', 'b']
  expect(await runCli(args, { cwd: workspace })).toMatchObject({ code: 3, stderr: expect.stringContaining('no clips') })
  expect(existsSync(join(workspace, 'configs', 'b.json'))).toBe(false)
})

it('gives separate garments a part and a slot each, with a trim going to the nearer', async () => {
  const source = asSource({
    Vest: tube({ top: 1.2, bottom: 0.92, radius: [0.2, 0.12] }),
    Kilt: tube({ top: 0.8, bottom: 0.5, radius: [0.2, 0.12] }),
    Trim: tube({ top: 0.52, bottom: 0.51, radius: [0.21, 0.13], rings: 1 }),
  })
  const { workspace, sourcePath, bodyPath } = await fixtureWorkspace({ source })
  const { config, text } = await proposeConfig({ workspace, meshPath: sourcePath, bodyPath })
  expect(config.parts).toEqual({
    Top: { groups: ['Vest'], slot: 'Body' },
    Bottom: { groups: ['Kilt', 'Trim'], slot: 'Legs' },
  })
  expect(parse(text)).toEqual(config)
})

it('puts a part that lies over another on a higher layer', async () => {
  const source = asSource({
    Vest: tube({ top: 1.3, bottom: 0.95, radius: [0.215, 0.135] }),
    Kilt: tube({ top: 1.02, bottom: 0.5, radius: [0.2, 0.12] }),
  })
  const { workspace, sourcePath, bodyPath } = await fixtureWorkspace({ source })
  const { config } = await proposeConfig({ workspace, meshPath: sourcePath, bodyPath })
  expect(Object.values(config.parts).map(({ layer }) => layer)).toEqual([1, undefined])
})

it('writes no config that a run would refuse, for a body that is no humanoid', async () => {
  const body = renamed(fixtureBody(), (_, node) => `joint${node}`)
  const { workspace, sourcePath, bodyPath } = await fixtureWorkspace({ body })
  rmSync(join(workspace, 'anim'), { recursive: true })
  const request = { workspace, meshPath: sourcePath, bodyPath }
  await expect(proposeConfig(request)).rejects.toThrow(/no humanoid and no clip/)

  const poses = [body.rig.rest, fixturePose({ ThighL: [-10, 0, 0], ThighR: [10, 0, 0] })]
  const meshes = [{ name: 'Body', mesh: body.mesh, skin: body.mesh.skin }]
  const clips = [buildClip(body.rig, 'Trot', 1, poses)]
  writeFileSync(bodyPath, await writeGlb({ rig: body.rig, meshes, materials: body.materials, clips }))
  const { config } = await proposeConfig(request)
  expect(config.expect.penetration).toMatchObject({ anim_pack: ['bodies/body.glb'], clip_aliases: { Walk: 'Trot' } })
  const path = join(workspace, 'configs', 'trot.json')
  writeFileSync(path, JSON.stringify({ ...config, name: 'trot', skin: { repair: false } }))
  const { code, output } = await runCli(['run', path])
  expect(code, output).toBe(0)
})

it('says so when the place of the garment is a guess', async () => {
  const source = asSource({ Skirt: moved(fixtureSkirt(), ([x, y, z]) => [x + 3, y, z]) })
  const { workspace, sourcePath, bodyPath } = await fixtureWorkspace({ source })
  const { alignment, notes, text } = await proposeConfig({ workspace, meshPath: sourcePath, bodyPath })
  expect(alignment).toMatchObject({ scale_z: 0.001, offset: [-3, 0, expect.any(Number)] })
  expect(notes[0]).toContain('guesses')
  expect(text).toContain(`// ${notes[0]}`)
})

it.each([
  [24, undefined],
  [240, true],
])('gives a skirt of %i segments the bake setting %s', async (segments, bake) => {
  const source = asSource({ Skirt: fixtureSkirt({ segments, rings: segments / 3 }) })
  const { workspace, sourcePath, bodyPath } = await fixtureWorkspace({ source })
  expect((await proposeConfig({ workspace, meshPath: sourcePath, bodyPath })).config.bake).toBe(bake)
})
