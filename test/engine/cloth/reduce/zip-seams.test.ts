import { describe, expect, it } from 'vitest'
import { zipSeams } from '../../../../src/engine/cloth/reduce/zip-seams'
import { compactCloth } from '../../../../src/engine/core/geometry/cloth'
import { rimsOf } from '../../../../src/engine/core/geometry/rims'
import { joinCloths, tube } from '../../../helpers/fixture'

/** One tube under another, with other points along the edge where they meet. */
const stacked = (gap) =>
  joinCloths([
    tube({ top: 1.1, bottom: 1, radius: 0.1, segments: 48 }),
    tube({ top: 1 - gap, bottom: 0.9, radius: 0.1, segments: 67 }),
  ])

describe('zipping seams', () => {
  it('closes a seam whose sides share no vertices, and keeps the texture in place', () => {
    const { cloth } = compactCloth(zipSeams(stacked(0.0005)))
    expect(rimsOf(cloth).map((rim) => rim.length / 2)).toEqual([48, 67])
    cloth.indices.forEach((vertex, corner) => {
      const angle = cloth.uvs[cloth.wedges[corner] * 2] * 2 * Math.PI
      const [x, y] = cloth.positions.subarray(vertex * 3)
      expect(Math.hypot(x - 0.1 * Math.cos(angle), y - 0.1 * Math.sin(angle))).toBeLessThan(0.003)
    })
  })

  it.each([
    ['pieces that hang apart', stacked(0.002)],
    ['a narrow strap', tube({ top: 1, bottom: 0.9993, radius: 0.1, rings: 1 })],
    ['the hems of two layers', joinCloths([0.1, 0.1005].map((radius) => tube({ top: 1.1, bottom: 1, radius })))],
  ])('leaves %s alone', (_, cloth) => {
    expect(zipSeams(cloth).indices).toEqual(cloth.indices)
  })

  it('leaves locked vertices alone', () => {
    const cloth = stacked(0.0005)
    expect(zipSeams(cloth, new Uint8Array(cloth.positions.length / 3).fill(1)).indices).toEqual(cloth.indices)
  })
})
