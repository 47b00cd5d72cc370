import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readSource } from '../../../../src/engine/adapters/sources/read-source'
import { takeCensus } from '../../../../src/engine/cloth/census/take-census'
import { selectFaces } from '../../../../src/engine/core/geometry/cloth'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { checkCensus } from '../../../../src/engine/pipeline/census/check-census'
import { run as runPrepare } from '../../../../src/engine/pipeline/stages/prepare'
import { expectIslands } from '../../../../src/shared/config/expect-islands'
import { asSource, fixtureBody, fixtureSkirt, tube } from '../../../helpers/fixture'
import { writeObjFile } from '../../../helpers/fixture-files'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'
import { stepContext } from '../../../helpers/step-context'
import { tempFolder } from '../../../helpers/temp-folder'

const HOOKS = { dependOn() {}, note() {} }
const censusOf = (source) => takeCensus(source, 'skirt.obj', [])

/** The rules of G2 that a source breaks, under the config that is generated for `original`. */
function brokenRules(original, source) {
  const { config } = stepContext({
    config: { parts: { Skirt: {} }, expect: { islands: expectIslands(censusOf(original)) } },
  })
  return checkCensus(config, censusOf(source)).failures.map(({ rule }) => rule)
}

it('fails G2 on an OBJ that is cut short, however little of it is lost', async () => {
  const path = writeObjFile(
    join(tempFolder(), 'skirt.obj'),
    asSource({ Skirt: fixtureSkirt({ segments: 100, rings: 150 }) }),
  )
  const whole = await readSource(path, HOOKS)
  writeFileSync(path, `${readFileSync(path, 'utf8').trimEnd().split('\n').slice(0, -900).join('\n')}\n`)
  expect(brokenRules(whole, await readSource(path, HOOKS))).toEqual(['max_stray_verts'])
})

it('fails G2 on faces lost all over, and passes a finer export of the same cloth', () => {
  const skirt = fixtureSkirt()
  const kept = Array.from({ length: skirt.indices.length / 3 }, (_, face) => face).filter((face) => face % 11 !== 5)
  expect(brokenRules(asSource({ skirt }), asSource({ skirt: selectFaces(skirt, kept).cloth }))).toEqual(['area'])
  expect(brokenRules(asSource({ skirt }), asSource({ skirt: fixtureSkirt({ segments: 28 }) }))).toEqual([])
})

it.each([
  ['a lining', fixtureSkirt({ radius: [0.21, 0.13] }), ['left_out']],
  ['a label', tube({ top: 1.1, bottom: 1.09, radius: [0.21, 0.13] }), []],
])('weighs %s that no part takes', async (_, rest, concerns) => {
  const context = stepContext({
    config: { align: { scale_z: 1 }, parts: { Skirt: { islands: [0] } } },
    body: fixtureBody(),
    checkpoints: { census: asSource({ Skirt: fixtureSkirt(), rest }) },
  })
  await runPrepare(context)
  expect(context.logs.flatMap(({ concern }) => concern ?? [])).toEqual(concerns)
})

it.skipIf(!hasSharedData)('offers a refit, and no offset, for a female T-shirt on the male body', async () => {
  const context = stepContext({
    config: { align: { scale_z: 0.001 }, parts: { Shirt: {} } },
    body: await readBody(dataPath('bodies/Superhero_Male_FullBody.glb')),
    checkpoints: { census: await readSource(dataPath('draped/tshirt.obj'), HOOKS) },
  })
  const { message } = await runPrepare(context).catch((error) => error)
  expect(message).toContain('add "refit": {}')
  expect(message).not.toContain('offset')
})
