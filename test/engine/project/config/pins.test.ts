import { expect, it } from 'vitest'
import { resolveConfig } from '../../../../src/engine/project/config/resolve'
import { toyWorkspace } from '../../../helpers/toy-pipeline'

async function warningsWith(deepClips, qc) {
  const { configPath } = toyWorkspace({
    expect: { penetration: { clips: ['Walk'] } },
    qc: { pin: ['clips'], deep: { expect: { penetration: { clips: deepClips } } } },
  })
  const { warnings, config } = await resolveConfig({ configPath, qc })
  expect(config.expect.penetration.clips).toEqual(['Walk'])
  return warnings
}

it.each(['light', 'deep'])("warns in %s QC of a pin that overrides the config's own deep value", async (qc) => {
  expect(await warningsWith(['Walk', 'Haka'], qc)).toEqual([
    expect.stringContaining('qc.pin holds expect.penetration.clips at ["Walk"], so this value is not used in deep QC.'),
  ])
})

it('says nothing of a pin that overrides no other value', async () => {
  expect([await warningsWith(['Walk'], 'deep'), await warningsWith(undefined, 'deep')]).toEqual([[], []])
})
