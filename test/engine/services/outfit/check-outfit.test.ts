import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { buildSkin } from '../../../../src/engine/core/mannequin/rigging'
import { joinSkins } from '../../../../src/engine/io/gltf/assemble'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { checkOutfit } from '../../../../src/engine/services/outfit/check-outfit'
import { penetrationSchema } from '../../../../src/shared/config/penetration'
import { runCli } from '../../../helpers/cli'
import { fixtureBody, fixtureGarment, joinCloths, plainMaterial, tube } from '../../../helpers/fixture'
import { writeBodyFile } from '../../../helpers/fixture-files'
import { tempFolder } from '../../../helpers/temp-folder'

const body = fixtureBody()
const limits = penetrationSchema.parse({ pose_source: 'synthetic' })

/** A sleeve round the left thigh, with `share` of its weight on `bone`. */
function band(radius, bone = 'ThighL', [top, bottom] = [0.72, 0.62], share = 1) {
  const mesh = tube({ top, bottom, radius, centre: [0.1, 0], segments: 32 })
  return { mesh, skin: buildSkin(body.rig, mesh.positions, () => ({ ThighL: 1 - share, [bone]: share })) }
}
const check = (...bands) =>
  checkOutfit({ body, limits, garments: bands.map((part, i) => ({ name: 'abc'[i], garment: fixtureGarment(part) })) })

it('passes garments that stay in order', async () => {
  const report = await check(band(0.085), band(0.09), band(0.095))
  expect(report.failures).toEqual([])
  expect(report.metrics.layers.map(({ inner, outer, worst_cm2 }) => inner + outer + worst_cm2)).toEqual([
    'ab0',
    'ac0',
    'bc0',
  ])
})

it('measures the overlap of garments in the wrong order, and suggests the right one', async () => {
  const report = await check(band(0.095), band(0.088, 'ThighL', [0.67, 0.6]))
  expect(report.metrics.layers[0].rest_cm2 / (2 * Math.PI * 9.5 * 5)).toBeCloseTo(1, 1)
  expect(report.failures.map(({ rule }) => rule)).toEqual(['layers'])
  expect(report.warnings.join()).toContain('a lies mostly outside b')
})

it('finds cloth that comes through only in motion, and not where a third garment covers it', async () => {
  const pair = [band(0.09), band(0.098, 'KneeL', [0.72, 0.62], 0.15)]
  const [open] = (await check(...pair)).metrics.layers
  expect([open.rest_cm2, open.worst_cm2 > 10, open.worst_frame]).toEqual([0, true, 'Synthetic:leg_forward_60_l'])
  expect((await check(...pair, band(0.099, 'ThighL', [0.84, 0.5]))).metrics.layers[0].worst_cm2).toBe(0)
})

it('checks files from the command line: an outfit, a seam with two sets of weights, and garments that are not worn', async () => {
  const folder = tempFolder()
  await writeBodyFile(join(folder, 'body.glb'))
  const write = async (name, ...pieces) => {
    const meshes = [
      { name, mesh: joinCloths(pieces.map(({ mesh }) => mesh)), skin: joinSkins(pieces.map(({ skin }) => skin)) },
    ]
    writeFileSync(join(folder, `${name}.glb`), await writeGlb({ rig: body.rig, meshes, materials: [plainMaterial()] }))
  }
  await write('sewn', band(0.085), band(0.085, 'ThighL', [0.62, 0.58]))
  await write('torn', band(0.095), band(0.095, 'KneeL', [0.62, 0.58]))
  await write('far', band(2))
  const coat = tube({ top: 1.15, bottom: 0.95, radius: [0.25, 0.17] })
  await write('loose', { mesh: coat, skin: buildSkin(body.rig, coat.positions, () => ({ Hips: 1 })) })
  const run = (...args) => runCli(['check', ...args, '--body', 'body.glb'], { cwd: folder })
  expect((await run('sewn.glb')).code).toBe(0)
  expect((await run('loose.glb')).output).toContain('PASS')
  const far = await run('far.glb')
  expect([far.code, far.output]).toEqual([3, expect.stringContaining('does not sit on the body')])
  const torn = await run('torn.glb', '--json')
  expect([torn.code, JSON.parse(torn.stdout).failures[0].rule]).toEqual([2, 'open_seam'])
  expect((await run('torn.glb', 'sewn.glb')).stdout).toMatch(/torn through sewn: \d+/)
  expect((await run('sewn.glb', 'sewn.glb')).code).toBe(3)
}, 60_000)
