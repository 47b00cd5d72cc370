import { beforeAll, describe, expect, it } from 'vitest'
import { BAD, NOISE, painted } from '../../../bench/verifier/candidates'
import { itemOf, photoScene, requestOf } from '../../../bench/verifier/scenes'
import { Random } from '../../../src/engine/core/random'
import { readImage } from '../../../src/engine/io/image/read-image'
import { middle } from '../../../src/wardrobe/perception/people'
import { between, distance } from '../../../src/wardrobe/perception/raster'
import { maskWhere, pixelsOf } from '../../../src/wardrobe/perception/regions'
import { verifyCandidate } from '../../../src/wardrobe/verifier/verify'
import { dataPath, hasSharedData } from '../../helpers/shared-data'

const classesOf = ({ faults }) => faults.map((fault) => fault.failure_class)

describe('a render', () => {
  const size = { width: 120, height: 240 }
  const blank = { ...size, data: new Uint8Array(120 * 240 * 4) }
  const inBox =
    (left, top, right, bottom) =>
    ({ x, y }) =>
      x >= left && x < right && y >= top && y < bottom
  const isBody = (point) => inBox(48, 20, 72, 50)(point) || inBox(35, 50, 85, 220)(point)
  const isShirt = inBox(35, 60, 85, 130)
  const base = painted(blank, (point) => (isBody(point) ? [190, 140, 110, 255] : [230, 230, 235, 255]))
  const wearing = (image, colour, where = isShirt) => painted(image, (point) => where(point) && colour)
  const dressed = wearing(base, [40, 70, 180])
  const input = {
    item: itemOf('top', 'Shirt'),
    images: [wearing(blank, [40, 70, 180, 255])],
    region: maskWhere(size, (_, x, y) => isShirt({ x, y })),
  }
  const verify = (candidate, changes = {}) =>
    verifyCandidate({ ...requestOf('character', base, candidate, input), ...changes })

  it('passes, and claims identical pixels only when they are', async () => {
    const [exact, noisy] = [await verify(dressed), await verify(painted(dressed, ({ y }) => y === 0 && [233]))]
    expect([exact.faults, noisy.faults]).toEqual([[], []])
    expect(exact.checked.join()).toContain('identical')
    expect(noisy.checked.join()).not.toContain('identical')
  })

  it.each([
    ['unchanged', base, 'GARMENT_FIDELITY'],
    ['in another colour', wearing(base, [180, 60, 40]), 'GARMENT_FIDELITY'],
    ['with another face', wearing(dressed, [90, 50, 40], inBox(52, 30, 68, 44)), 'IDENTITY_DRIFT'],
    ['with a hat', wearing(dressed, [20, 20, 20], inBox(44, 10, 76, 22)), 'UNAPPROVED_ITEM'],
  ])('fails %s, with nothing to paste', async (_, candidate, failureClass) => {
    const inspection = await verify(candidate)
    expect(classesOf(inspection)).toEqual([failureClass])
    expect(inspection.aligned).toBeUndefined()
  })

  it('offers a tight repair of one small mark', async () => {
    const inspection = await verify(wearing(dressed, [255, 255, 0], inBox(55, 90, 63, 98)))
    expect(inspection.faults).toMatchObject([{ failure_class: 'LOCAL_ARTIFACT', severity: 'repairable' }])
    expect(inspection.repairMask.data[94 * 120 + 59]).toBe(255)
    expect(pixelsOf(inspection.repairMask).length).toBeLessThan(300)
  })

  it.each([
    { items: [] },
    { items: [{ ...input, images: [] }] },
    { mask: maskWhere({ width: 1, height: 1 }, () => true) },
  ])('never passes with an input missing (%#)', (changes) =>
    expect(verify(dressed, changes)).rejects.toMatchObject({ refusal: { code: 'VERIFIER_INPUT_MISSING' } }),
  )
})

describe.skipIf(!hasSharedData)('a photo', () => {
  let scene
  let stranger
  beforeAll(async () => {
    const sceneOf = async (name) =>
      photoScene(name, await readImage(dataPath('photos', `${name}.jpg`)), dataPath(), 'shirt-red-plaid')
    scene = await sceneOf('body-a-front')
    const other = await sceneOf('body-d-side')
    stranger = { image: other.request.base, anatomy: other.anatomy }
  })
  const verify = (candidate) => verifyCandidate({ ...scene.request, candidate })

  it.each(['scaled and JPEG', 'nudged, tinted and JPEG'])('passes when %s, at the size of the base', async (kind) => {
    const inspection = await verify(await NOISE[kind](scene.request.candidate, new Random(3)))
    expect(inspection).toMatchObject({ faults: [], identity_confidence: 'high', aligned: { width: 740, height: 720 } })
  })

  it.each([
    ['shifted', 'CAMERA_DRIFT'],
    ['zoomed', 'CAMERA_DRIFT'],
    ['other face', 'IDENTITY_DRIFT'],
    ['moved limb', 'POSE_DRIFT'],
    ['added hat', 'UNAPPROVED_ITEM'],
    ['collage', 'COLLAGE_OR_EXTRA_VIEW'],
    ['second person', 'COLLAGE_OR_EXTRA_VIEW'],
    ['text', expect.any(String)],
    ['wrong colour', 'GARMENT_FIDELITY'],
    ['unchanged', 'GARMENT_FIDELITY'],
  ])('fails for: %s', async (kind, failureClass) => {
    expect(classesOf(await verify(BAD[kind](scene, new Random(7), stranger)))).toContainEqual(failureClass)
  })

  it("fails a plain shirt of the plaid's mean colour", async () => {
    const { faults } = await verify(
      painted(scene.request.candidate, (_, pixel) => scene.cloth.data[pixel] && [120, 58, 32]),
    )
    expect(faults).toMatchObject([{ evidence: expect.stringContaining('pattern') }])
  })

  it('calls a spot on the shirt repairable', async () => {
    const { shoulder, hip } = scene.anatomy.person
    const chest = between(middle(shoulder), middle(hip))
    const inspection = await verify(
      painted(scene.request.candidate, (point) => distance(point, chest) < 10 && [0, 90, 255]),
    )
    expect(classesOf(inspection)).toEqual(['LOCAL_ARTIFACT'])
  })
})
