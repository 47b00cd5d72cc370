import { writeFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { runGarment } from '../../../../src/engine/pipeline/runner/run'
import { signoffRun } from '../../../../src/engine/pipeline/signoff/review'
import { garmentStatus } from '../../../../src/engine/pipeline/status/garment-status'
import { copyOfSample } from '../../../helpers/sample'

it("calls a good drape draped, and has a sign-off's run drape only a pattern that changed", async () => {
  const garment = { configPath: (await copyOfSample()).config('wrap') }
  const write = (length) => {
    const md = { template: 'skirt', params: { length }, particle_mm: 40 }
    const own = { extends: 'mannequin.json', parts: { Wrap: { slot: 'Legs' } }, export: { set: 'Wrap' }, md }
    writeFileSync(garment.configPath, JSON.stringify(own))
  }
  write(0.3)
  await runGarment({ ...garment, to: 'publish' }, { emit() {}, signal: new AbortController().signal })
  expect(await garmentStatus(garment)).toMatchObject({ state: 'partial', detail: expect.stringMatching(/^Draped/) })
  expect((await signoffRun(garment)).from).toBe('census')
  write(0.25)
  expect((await garmentStatus(garment)).detail).toContain('md.params.length changed from 0.3 to 0.25')
  expect((await signoffRun(garment)).from).toBe('draft')
})
