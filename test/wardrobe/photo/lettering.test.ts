import { expect, it } from 'vitest'
import { hasAddedLettering } from '../../../src/wardrobe/verifier/lettering'

const SIDE = 100

function cloth(...inks) {
  const level = (pixel) => (inks.some((isInk) => isInk(pixel % SIDE, Math.floor(pixel / SIDE))) ? 250 : 60)
  const data = Float32Array.from({ length: SIDE * SIDE * 3 }, (_, at) => level(Math.floor(at / 3)))
  const size = { width: SIDE, height: SIDE }
  return { raster: { ...size, data }, mask: { ...size, data: new Uint8Array(SIDE * SIDE).fill(255) } }
}
const word = (x, y) => y >= 40 && y < 48 && x >= 28 && x < 72 && x % 4 < 2
const zip = (x, y) => y >= 10 && y < 90 && x >= 48 && x < 50

it('sees added lettering, even across a zip, and allows what the item has', () => {
  expect(hasAddedLettering(cloth(word), [cloth()])).toBe(true)
  expect(hasAddedLettering(cloth(word, zip), [cloth(zip)])).toBe(true)
  expect(hasAddedLettering(cloth(zip), [cloth()])).toBe(false)
  expect(hasAddedLettering(cloth(word, zip), [cloth(word, zip)])).toBe(false)
})
