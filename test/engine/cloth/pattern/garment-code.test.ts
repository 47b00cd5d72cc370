import { writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeAll, expect, it } from 'vitest'
import { drape } from '../../../../src/engine/cloth/drape/drape'
import { boundsOf } from '../../../../src/engine/core/geometry/mesh'
import { edgeLength, outlineOf, placePoint } from '../../../../src/shared/pattern'
import { fittingRoom, specificationFile } from '../../../helpers/pattern'

let room
beforeAll(async () => {
  room = await fittingRoom()
})

const stitch = (a, first, b, second) => [
  { panel: a, edge: first },
  { panel: b, edge: second },
]

/** Rectangular fronts and backs in centimetres. Each is `[name, width, height, [x, y], turn]`, placed by its middle. */
function tubes(list, more = []) {
  const panel = (width, height, [x, y], turn, sign) => ({
    translation: [x, y, 20 * sign],
    rotation: [0, 0, turn],
    vertices: [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map(([u, v]) => [(u * sign * width) / 2, (v * height) / 2]),
    edges: [0, 1, 2, 3].map((from) => ({ endpoints: [from, (from + 1) % 4] })),
  })
  const panels = list.flatMap(([name, width, height, at, turn = 0]) => [
    [`${name}_f`, panel(width, height, at, turn, 1)],
    [`${name}_b`, panel(width, height, at, turn, -1)],
  ])
  const sides = list.flatMap(([name]) =>
    name.endsWith('sleeve')
      ? [stitch(`${name}_f`, 0, `${name}_b`, 0), stitch(`${name}_f`, 2, `${name}_b`, 2)]
      : [stitch(`${name}_f`, 1, `${name}_b`, 3), stitch(`${name}_f`, 3, `${name}_b`, 1)],
  )
  return specificationFile({ pattern: { panels: Object.fromEntries(panels), stitches: [...sides, ...more] } })
}

const gatheredSkirt = (waist, fullness) =>
  tubes(
    [
      ['wb', waist / 2, 4, [0, 108]],
      ['skirt', (waist * fullness) / 2, 40, [0, 85]],
    ],
    ['f', 'b'].map((side) => stitch(`wb_${side}`, 0, `skirt_${side}`, 2)),
  )

const LARGE_BODY = `body:
  height: 172
  head_l: 26
  waist_line: 38
  hips_line: 23
  bust_line: 25
  bust: 135
  waist: 130
  hips: 140
  leg_circ: 80
  shoulder_w: 40
  arm_length: 54
  wrist: 19
`

function withMeasurements(path, text = LARGE_BODY, name = 'skirt_body_measurements.yaml') {
  writeFileSync(join(dirname(path), name), text)
  return path
}

const waistOf = ({ panels }) =>
  panels.filter(({ name }) => name.startsWith('wb')).reduce((sum, { edges }) => sum + edgeLength(edges[2]), 0)
const ourWaist = () => room.wearer.measures.torso(room.wearer.measures.waistZ).girth

it('sews a 2.4:1 gather onto its waistband', async () => {
  const { positions } = await drape(
    await room.load({ pattern: gatheredSkirt(ourWaist() * 100, 2.4) }),
    room.wearer,
    0.03,
  )
  expect(Math.abs(boundsOf(positions).max[2] - room.wearer.measures.waistZ)).toBeLessThan(0.04)
})

it('refuses a fuller gather than 4:1, without advising a key that the file cannot take', async () => {
  await expect(room.load({ pattern: gatheredSkirt(70, 4.5) })).rejects.toMatchObject({
    problem: { fix: expect.stringMatching(/^A gather takes in at most 4/) },
  })
})

it.each([
  ['as GarmentCode saves them', LARGE_BODY, undefined],
  [
    'with a BOM, CRLF and another letter case',
    `\ufeff${LARGE_BODY.replaceAll('\n', '\r\n')}`,
    'Body_Measurements.YAML',
  ],
])("grades a waistband to this body's waist from measurements %s", async (_, text, name) => {
  const pattern = await room.load({ pattern: withMeasurements(gatheredSkirt(130, 1.2), text, name) })
  expect(Math.abs(waistOf(pattern) / ourWaist() - 1)).toBeLessThan(0.05)
})

it('keeps the size that pattern_scale asks for', async () => {
  const pattern = await room.load({ pattern: withMeasurements(gatheredSkirt(130, 1.2)), pattern_scale: 1 })
  expect(waistOf(pattern)).toBeCloseTo(1.3, 4)
})

it.each([
  [LARGE_BODY.replace('  waist: 130\n', ''), /measurements\.yaml.*waist/],
  ['body: [', /measurements\.yaml.*not YAML/],
])('names the measurements that it cannot use', async (text, message) => {
  await expect(room.load({ pattern: withMeasurements(gatheredSkirt(130, 1.2), text) })).rejects.toThrow(message)
})

it('lays a sleeve along the arm when its cuff comes first, and lets the tight cuff out', async () => {
  const path = tubes([
    ['sl_left_cuff', 6, 4, [46, 114], 45],
    ['left_sleeve', 24, 22, [32, 128], -45],
  ])
  const { panels, notes } = await room.load({ pattern: path })
  const { joint, direction } = room.wearer.measures.arms.l
  const distances = (panel) =>
    outlineOf(panel).map((point) =>
      placePoint(panel.placement, point).reduce((sum, value, axis) => sum + (value - joint[axis]) * direction[axis], 0),
    )
  const [cuff, , sleeve] = panels.map(distances)
  expect(Math.max(...sleeve) - Math.min(...sleeve)).toBeCloseTo(0.24, 3)
  expect(Math.min(...cuff)).toBeGreaterThan(Math.max(...sleeve))
  expect(2 * edgeLength(panels[0].edges[0])).toBeGreaterThan(room.wearer.measures.arm(Math.min(...cuff)).girth)
  expect(notes.join()).toContain('sl_left_cuff_f')
})
