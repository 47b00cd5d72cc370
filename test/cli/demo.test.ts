import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../helpers/cli'
import { copyOfSample } from '../helpers/sample'
import { tempFolder } from '../helpers/temp-folder'
import { validateGlb } from '../helpers/validate-glb'

const g5Of = (workspace, name) => JSON.parse(readFileSync(join(workspace, 'work', name, 'qc', 'g5.json'), 'utf8'))

test('the demo ends with a valid GLB that passed deep QC, and can be run again', async () => {
  const cwd = tempFolder()
  const { code, stdout, output } = await runCli(['demo'], { cwd })
  expect(code, output).toBe(0)
  expect(output).not.toContain('warning')
  const printed = (label) => join(cwd, new RegExp(`${label}  (.+)`).exec(stdout)[1])
  expect(await validateGlb(readFileSync(printed('output')))).toEqual([])
  expect(existsSync(printed('report'))).toBe(true)
  expect(stdout).toContain(join('demo', 'configs', 'stiff_skirt.json'))
  expect(g5Of(join(cwd, 'demo'), 'tshirt')).toMatchObject({ pass: true, metrics: { synthetic_frames: 12 } })

  const again = await runCli(['demo'], { cwd })
  expect(again.code, again.output).toBe(0)
  expect(again.stdout).toContain('cached')
})

test.each(['trousers', 'skirt'])('the sample %s config passes deep QC', async (name) => {
  const { config } = await copyOfSample()
  const { code, output } = await runCli(['run', config(name), '--qc', 'deep'])
  expect(code, output).toBe(0)
})

test('the stiff skirt fits at rest and fails G5 on a thigh as she walks', async () => {
  const { workspace, config } = await copyOfSample()
  const { code, output } = await runCli(['run', config('stiff_skirt')])
  expect(code, output).toBe(2)
  expect(output).toContain('(G5 failed;')
  const [worst] = g5Of(workspace, 'stiff_skirt').failures
  expect(worst.frame).toContain('Walk')
  expect(worst.detail).toMatch(/thigh/i)
})

test("the stiff skirt passes once it is mended as its config's comments say", async () => {
  const path = (await copyOfSample()).config('stiff_skirt')
  const text = readFileSync(path, 'utf8')
  writeFileSync(path, text.replace('"rigid:pelvis"', '"skirt"').replace('"repair": false', '"repair": true'))
  const { code, output } = await runCli(['run', path, '--qc', 'deep'])
  expect(code, output).toBe(0)
})
