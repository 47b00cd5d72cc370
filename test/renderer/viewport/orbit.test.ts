import fc from 'fast-check'
import { PerspectiveCamera, Vector3 } from 'three'
import { expect, it } from 'vitest'
import { between, eyeOf, FIELD_OF_VIEW_DEGREES, facing, HOME, toScreen } from '../../../src/renderer/viewport/orbit'

const share = fc.integer({ min: -100, max: 100 }).map((value) => value / 100)

it('puts overlays where three.js draws the same point', () => {
  const property = fc.property(
    share,
    share,
    fc.tuple(share, share, share),
    fc.integer({ min: 100, max: 900 }),
    (turn, tilt, point, width) => {
      const [orbit, size] = [
        { ...HOME, azimuth: turn * 4, elevation: tilt },
        { width, height: 400 },
      ]
      const camera = new PerspectiveCamera(FIELD_OF_VIEW_DEGREES, width / 400)
      camera.up.set(0, 0, 1)
      camera.position.fromArray(eyeOf(orbit, size))
      camera.lookAt(...orbit.target)
      camera.updateMatrixWorld()
      const { x, y } = new Vector3(...point).project(camera)
      const [left, top] = toScreen(orbit, size, point)
      expect(Math.hypot(left - ((x + 1) * width) / 2, top - (1 - y) * 200)).toBeLessThan(0.01)
    },
  )
  fc.assert(property, { seed: 1 })
})

it('looks at a fault from outside the body', () => {
  const [x, y] = eyeOf(facing([0, 0, 1], [0.6, 0.8, 0]), { width: 1, height: 1 })
  expect([x / Math.hypot(x, y), y / Math.hypot(x, y)]).toEqual([expect.closeTo(0.6), expect.closeTo(0.8)])
})

it('flies the short way round', () => {
  expect(between({ ...HOME, azimuth: 3 }, { ...HOME, azimuth: -3 }, 0.5).azimuth).toBeCloseTo(Math.PI)
})
