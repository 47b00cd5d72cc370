import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../helpers/cli'
import { asSource, tube } from '../helpers/fixture'
import { writeObjFile } from '../helpers/fixture-files'
import { copyOfSample } from '../helpers/sample'
import { SHAPES } from '../helpers/swing'
import { validateGlb } from '../helpers/validate-glb'

const jsonOf = (glb) => JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)))

test("the sample's swinging skirt passes deep QC, and its level of detail swings too", async () => {
  const { workspace, config } = await copyOfSample()
  const path = config('swing_skirt')
  writeFileSync(path, readFileSync(path, 'utf8').replace('"set": "Reel"', '"set": "Reel", "lods": [0.6]'))
  const { code, output } = await runCli(['run', path, '--qc', 'deep'])
  expect(code, output).toBe(0)
  expect(output).toContain('Skirt swings as a skirt')
  for (const name of ['Female_Reel_Legs.glb', 'Female_Reel_Legs_lod1.glb']) {
    const glb = readFileSync(join(workspace, 'out', name))
    expect(await validateGlb(glb)).toEqual([])
    expect(jsonOf(glb).extensionsUsed).toContain('VRMC_springBone')
  }
})

test("a slot that does not swing has none of another slot's bones, so that it can be worn alone", async () => {
  const { workspace, config } = await copyOfSample()
  const Top = tube({ top: 1.3, bottom: 1.1, radius: [0.15, 0.11], segments: 24, rings: 4 })
  writeObjFile(join(workspace, 'suit.obj'), asSource({ Skirt: SHAPES.skirt(), Top }))
  const suit = {
    ...{ name: 'suit', body: 'bodies/mannequin.glb', source: 'suit.obj', align: { scale_z: 0.001 } },
    parts: { Skirt: { groups: ['Skirt'], slot: 'Legs', swing: true }, Top: { groups: ['Top'], slot: 'Body' } },
    skin: { repair: false },
    export: { set: 'Suit', gender: 'Female', out_dir: 'out' },
  }
  writeFileSync(config('suit'), JSON.stringify(suit))
  const { code, output } = await runCli(['run', config('suit')])
  expect(code, output).toBe(0)
  const hasSwingBones = (slot) =>
    jsonOf(readFileSync(join(workspace, 'out', `Female_Suit_${slot}.glb`))).nodes.some(({ name }) =>
      name.startsWith('swing_'),
    )
  expect(['Legs', 'Body'].map(hasSwingBones)).toEqual([true, false])
})

test('swing on trousers is refused, with the key and what to do', async () => {
  const path = (await copyOfSample()).config('trousers')
  const text = readFileSync(path, 'utf8').replace('"slot": "Legs"', '"slot": "Legs", "swing": true')
  writeFileSync(path, text.replace('"export":', '"skin": { "repair": false }, "export":'))
  const { code, output } = await runCli(['run', path])
  expect(code, output).toBe(3)
  expect(output).toMatch(/parts\.Trousers\.swing.*Nothing in this part hangs free/s)
})

test('garment new leaves a cape as it hangs and swings it, and offers swing for a skirt', async () => {
  const { workspace, bodyPath } = await copyOfSample()
  const proposed = async (mesh, name) => {
    const { stdout } = await runCli(['new', mesh, '--body', bodyPath, '--name', name, '--json'], { cwd: workspace })
    return JSON.parse(stdout)
  }
  const cape = await proposed(writeObjFile(join(workspace, 'cape.obj'), asSource({ Cape: SHAPES.cape() })), 'cape')
  expect(cape.config.refit).toBeUndefined()
  expect(cape.config.parts.Cape.swing).toBe(true)
  const skirt = await proposed(join('garments', 'skirt.obj'), 'offered')
  expect(skirt.config.parts.Offered.swing).toBeUndefined()
  expect(readFileSync(skirt.path, 'utf8')).toContain('give the part "swing": true')
})
