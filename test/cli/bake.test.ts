import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../helpers/cli'
import { asSource, fixtureSkirt, plainMaterial } from '../helpers/fixture'
import { fixtureWorkspace } from '../helpers/fixture-files'
import { validateGlb } from '../helpers/validate-glb'

test('a baked slot is a valid GLB with one material and one primitive, and Blender is not needed', async () => {
  const skirt = fixtureSkirt({ segments: 96, rings: 16 })
  const striped = { ...skirt, faceMaterials: skirt.faceMaterials.map((_, face) => Math.floor(face / 768) % 2) }
  const source = asSource({ Skirt: striped }, [plainMaterial('Red'), plainMaterial('Blue', [0, 0, 1, 1])])
  const config = { bake: true, parts: { Skirt: { slot: 'Legs', tris: 300 } }, skin: { repair: false }, expect: {} }
  const { workspace, configPath } = await fixtureWorkspace({ config, source })
  const { code, output } = await runCli(['run', configPath], { env: { BLENDER: join(workspace, 'no-blender') } })
  expect(code, output).toBe(0)
  const glb = readFileSync(join(workspace, 'out', 'Female_Test_Legs.glb'))
  expect(await validateGlb(glb)).toEqual([])
  const { materials, meshes, images } = JSON.parse(glb.toString('utf8', 20, 20 + glb.readUInt32LE(12)))
  expect([materials.length, meshes[0].primitives.length, images.length]).toEqual([1, 1, 3])
  expect(meshes[0].primitives[0].attributes).toHaveProperty('TANGENT')
})
