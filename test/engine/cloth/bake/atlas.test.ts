import { expect, test } from 'vitest'
import { bakeLayout } from '../../../../src/engine/cloth/bake/atlas'
import { overlappedFaces } from '../../../../src/engine/cloth/bake/texels'
import { signedUvAreas } from '../../../../src/engine/cloth/reduce/uv-charts'
import { withCornerValues } from '../../../../src/engine/core/geometry/wedges'
import { fixtureSkirt, joinCloths } from '../../../helpers/fixture'

const skirt = fixtureSkirt()
const withUvs = (change) => ({ ...skirt, uvs: skirt.uvs.map(change) })

function withSliver(cloth) {
  const wedges = cloth.wedges.slice()
  wedges.set([0, 1, 2].map((corner) => cloth.uvs.length / 2 + corner))
  return { ...cloth, wedges, uvs: Float32Array.of(...cloth.uvs, ...Array(6).fill(-40)) }
}

test.each([
  ['UVs that fill the square once', skirt, 'kept'],
  ['UVs that tile', withUvs((value) => value * 7 - 2), 'packed'],
  ['UVs in a corner of the square', withUvs((value) => value / 20), 'packed'],
  ['two panels on the same UVs', joinCloths([skirt, fixtureSkirt({ top: 1.5, bottom: 1.2 })]), 'packed'],
  ['tiling UVs with a face that has no area in them', withSliver(withUvs((value) => value * 7)), 'packed'],
  ['a panel folded over itself', withUvs((value) => Math.abs(value * 2 - 1)), 'packed'],
  ['a panel with one UV far away', withUvs((value, at) => (at === 200 ? 900 : value * 7)), 'packed'],
  ['no UVs', withUvs(() => 0), 'unwrapped'],
])('lays out %s', async (_name, cloth, kind) => {
  const layout = await bakeLayout(cloth)
  expect(layout.kind).toBe(kind)
  expect(layout.uvs.every((value) => value >= 0 && value <= 1)).toBe(true)
  expect(overlappedFaces(layout.uvs)).toEqual([])
  const areas = signedUvAreas(withCornerValues(cloth, undefined, layout.uvs))
  expect(areas.reduce((sum, area) => sum + Math.abs(area), 0)).toBeGreaterThan(0.35)
})
