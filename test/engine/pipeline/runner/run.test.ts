import { expect, it } from 'vitest'
import { hashFile } from '../../../../src/engine/io/files/hash'
import { runGarment } from '../../../../src/engine/pipeline/runner/run'
import { fixtureBody, moved } from '../../../helpers/fixture'
import { fixtureWorkspace, writeBodyFile } from '../../../helpers/fixture-files'

it('exports the same bytes in both QC modes on a warm thread, and sees a new body', async () => {
  const { configPath, bodyPath } = await fixtureWorkspace()
  const exported = async (request) => {
    const hooks = { emit: () => {}, signal: new AbortController().signal }
    const { problem, outputs } = await runGarment({ configPath, gateStop: false, ...request }, hooks)
    expect(problem).toBeUndefined()
    return hashFile(outputs[0])
  }
  const light = await exported({ qc: 'light' })
  expect(await exported({ qc: 'deep', force: true })).toBe(light)

  const body = fixtureBody()
  await writeBodyFile(bodyPath, { ...body, mesh: moved(body.mesh, ([x, y, z]) => [x * 1.05, y * 1.05, z]) })
  expect(await exported({ qc: 'light' })).not.toBe(light)
})
