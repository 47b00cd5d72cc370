import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { flatten, groupGarments } from '../../src/renderer/garments/group-garments'
import { followLog } from '../../src/renderer/runs/log-filter'
import { decodeMessage, encodeFrame, encodeMessage, frameReader } from '../../src/shared/api/wire'
import { withOutcomes } from '../../src/shared/step-outcome'

describe('grouping garments', () => {
  it('puts a child under its parent in one set, and garments without a set last', () => {
    const sets = groupGarments([
      { configPath: 'base', name: 'base' },
      { configPath: 'long', name: 'skirt 10', set: 'Haka', parentPath: 'base' },
      { configPath: 'short', name: 'skirt 9', set: 'Haka', parentPath: 'base' },
      { configPath: 'red', name: 'red', set: 'Haka', parentPath: 'short' },
    ])
    expect(flatten(sets).map((node) => node.label)).toEqual(['Haka', 'skirt 9', 'red', 'skirt 10', 'No set', 'base'])
  })

  it('lists every config once, even in a ring of parents', () => {
    const links = fc.array(fc.record({ parent: fc.nat(8), set: fc.constantFrom('A', 'B', undefined) }), {
      maxLength: 8,
    })
    const property = fc.property(links, (drawn) => {
      const garments = drawn.map(({ parent, set }, at) => ({
        configPath: `${at}`,
        name: 'x',
        set,
        parentPath: `${parent}`,
      }))
      const listed = flatten(groupGarments(garments)).filter((node) => !node.isSet)
      expect(listed.map((node) => node.id).sort()).toEqual(garments.map((garment) => garment.configPath))
    })
    fc.assert(property, { seed: 1 })
  })
})

it('filters a growing log by stage, level and text, with a gate under its stage', () => {
  const log = [
    { level: 'warn', step: 'g5', message: 'Thigh shows' },
    { level: 'warn', step: 'fit', message: 'thigh is close' },
    { level: 'debug', step: 'skin', message: 'thigh weights' },
  ]
  const matches = followLog(log, { stage: 'skin', level: 'info', text: 'THIGH' })
  expect(matches()).toEqual([log[0]])
  log.push({ level: 'info', step: 'skin', message: 'left thigh' }, { level: 'info', step: 'skin', message: 'calf' })
  expect(matches()).toEqual([log[0], log[3]])
})

it('puts the outcome of each step after its own lines', () => {
  const log = [{ ms: 5, level: 'info', step: 'g5', message: 'Posing' }]
  const steps = [
    { id: 'skin', state: 'passed', cached: true },
    { id: 'g5', state: 'failed' },
    { id: 'export', state: 'not-run' },
  ]
  expect(withOutcomes(log, steps).map((line) => line.message)).toEqual([
    'Reused: nothing changed.',
    'Posing',
    'Failed.',
  ])
})

describe('the encoding for a browser', () => {
  const message = {
    positions: Float32Array.of(1.5, 2),
    joints: Uint16Array.of(7),
    png: Uint8Array.of(1),
    name: 'kākahu',
  }

  it('keeps typed arrays and absent values', () => {
    expect(decodeMessage(encodeMessage({ ...message, absent: undefined }))).toStrictEqual({
      ...message,
      absent: undefined,
    })
  })

  it('gives whole messages however the stream is cut', () => {
    const stream = Buffer.concat([encodeFrame(message), encodeFrame('second')])
    for (const size of [1, 3, 7, stream.length]) {
      const received = []
      const read = frameReader((one) => received.push(one))
      for (let at = 0; at < stream.length; at += size) read(stream.subarray(at, at + size))
      expect(received).toEqual([message, 'second'])
    }
  })
})
