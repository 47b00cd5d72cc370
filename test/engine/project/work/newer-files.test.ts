import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { toyWorkspace } from '../../../helpers/toy-pipeline'

const NEWER = '{"version": 2}'

function withFormat(...format) {
  return (toy) => {
    const ours = readFileSync(toy.path('work/toy/checkpoints/fit.cbor'))
    const at = ours.indexOf('version') + 'version'.length
    return Buffer.concat([ours.subarray(0, at), Buffer.from(format), ours.subarray(at + 1)])
  }
}

it.each([
  ['work/toy/census.json', () => NEWER],
  ['work/toy/md/result.json', () => NEWER],
  ['work/toy/md/scene.json', () => NEWER],
  ['work/toy/export/Female_Toy_Legs_body_mask.json', () => NEWER],
  ['out/Female_Toy_Legs_body_mask.json', () => NEWER],
  ['work/toy/checkpoints/fit.cbor', withFormat(2)],
  ['work/toy/checkpoints/fit.cbor', withFormat(24, 200)],
])('refuses a newer %s untouched, even when forced', async (name, content) => {
  const toy = toyWorkspace()
  await toy.run()
  const bytes = Buffer.from(content(toy))
  toy.write(name, bytes)
  for (const force of [false, true]) {
    const problem = { file: toy.path(name), message: expect.stringContaining('A newer Garment Studio') }
    expect(await toy.run({ force })).toMatchObject({ exitCode: 3, ran: [], problem })
  }
  expect(readFileSync(toy.path(name))).toEqual(bytes)
})

it("makes a damaged checkpoint again, and minds no other garment's mask", async () => {
  const toy = toyWorkspace()
  await toy.run()
  toy.write('work/toy/checkpoints/fit.cbor', 'cut')
  toy.write('out/Female_Other_body_mask.json', NEWER)
  expect(await toy.run()).toMatchObject({ exitCode: 0, ran: expect.arrayContaining(['fit']) })
})
