import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../helpers/cli'
import { asSource, fixtureSkirt, plainMaterial, tube } from '../helpers/fixture'
import { fixtureWorkspace } from '../helpers/fixture-files'
import { validateGlb } from '../helpers/validate-glb'

test('the baked parts of a slot are one valid draw call at each level of detail, and Blender is not needed', async () => {
  const skirt = fixtureSkirt({ segments: 96, rings: 16 })
  const striped = { ...skirt, faceMaterials: skirt.faceMaterials.map((_, face) => Math.floor(face / 768) % 2) }
  const belt = tube({ top: 1.2, bottom: 1.15, radius: 0.24 })
  const source = asSource({ Skirt: striped, Belt: belt }, [plainMaterial('Red'), plainMaterial('Blue', [0, 0, 1, 1])])
  const config = {
    bake: true,
    parts: { Skirt: { slot: 'Legs', tris: 300 }, Belt: { slot: 'Legs', groups: ['Belt'] } },
    skin: { repair: false },
    export: { set: 'Test', gender: 'Female', out_dir: 'out', lods: [0.5] },
    expect: {},
  }
  const { workspace, configPath } = await fixtureWorkspace({ config, source })
  const { code, output } = await runCli(['run', configPath], { env: { BLENDER: join(workspace, 'no-blender') } })
  expect(code, output).toBe(0)
  for (const level of ['', '_lod1']) {
    const glb = readFileSync(join(workspace, 'out', `Female_Test_Legs${level}.glb`))
    expect(await validateGlb(glb)).toEqual([])
    const { materials, meshes, images } = JSON.parse(glb.toString('utf8', 20, 20 + glb.readUInt32LE(12)))
    expect([materials.length, meshes.flatMap(({ primitives }) => primitives).length, images.length]).toEqual([1, 1, 3])
    expect(meshes[0].primitives[0].attributes).toHaveProperty('TANGENT')
  }
})
