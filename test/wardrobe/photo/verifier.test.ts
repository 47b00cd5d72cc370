import { beforeAll, describe, expect, it } from 'vitest'
import { BAD, NOISE, painted } from '../../../bench/verifier/candidates'
import { itemOf, photoScene, requestOf } from '../../../bench/verifier/scenes'
import { Random } from '../../../src/engine/core/random'
import { readImage } from '../../../src/engine/io/image/read-image'
import { checkPictures } from '../../../src/wardrobe/check-result'
import { photoMaskFault } from '../../../src/wardrobe/masks/check-mask'
import { makePhotoMasks } from '../../../src/wardrobe/masks/photo-masks'
import { middle } from '../../../src/wardrobe/perception/people'
import { between, distance, warp, wholeFrame } from '../../../src/wardrobe/perception/raster'
import { maskWhere, pixelsOf } from '../../../src/wardrobe/perception/regions'
import { realServices } from '../../../src/wardrobe/session'
import { verifyCandidate } from '../../../src/wardrobe/verifier/verify'
import { withDyedTop } from '../../helpers/dyed-top'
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
  beforeAll(async () => {
    const base = await readImage(dataPath('photos', 'body-a-front.jpg'))
    scene = await photoScene('front', base, dataPath(), 'shirt-red-plaid')
  })
  const verify = (candidate) => verifyCandidate({ ...scene.request, candidate })
  const holds = (mask, { x, y }) => mask.data[Math.round(y) * mask.width + Math.round(x)] > 0
  const maskFault = (mask) => photoMaskFault({ base: scene.request.base, view: 'front', mask, categories: ['top'] })

  it('has a mask that holds the old top and the long sleeves of the item, whose name says nothing', async () => {
    const { base, items } = scene.request
    const { regions, inherited } = await makePhotoMasks({ base, items: [{ ...items[0], item: itemOf('top', 'It') }] })
    const { person } = scene.anatomy
    const places = {
      chest: between(middle(person.shoulder), middle(person.hip)),
      collar: middle(person.shoulder),
      forearm: between(person.elbow[0], person.wrist[0]),
      nose: person.nose,
      shin: between(person.knee[0], person.ankle[0]),
      wall: { x: 50, y: 150 },
    }
    expect(Object.keys(places).filter((name) => holds(regions[0], places[name]))).toEqual([
      'chest',
      'collar',
      'forearm',
    ])
    expect(inherited.map(({ category }) => category)).toEqual(['bottom', 'footwear'])
    expect(await maskFault(regions[0])).toBeUndefined()
  })

  it.each([
    ['face', (point) => distance(scene.anatomy.person.nose, point) < 8],
    ['whole person', ({ x, y }) => x > 120 && x < 600 && y < 690],
    ['most of the picture', () => true],
    ['empty', () => false],
  ])('has its mask refused with the reason: %s', async (words, covers) => {
    expect(await maskFault(maskWhere(scene.request.base, (_, x, y) => covers({ x, y })))).toContain(words)
  })

  it('passes when stretched and compressed, and keeps its own pixels outside the mask', async () => {
    const { base } = scene.request
    const candidate = await withDyedTop(base)
    const [mask] = (await makePhotoMasks({ base, items: [{ item: itemOf('top', 'It'), images: [candidate] }] })).regions
    const stretched = warp(candidate, wholeFrame(candidate), { width: 768, height: 720 })
    const { faults, aligned } = await checkPictures(realServices(), {
      base,
      items: [{ category: 'top', image: candidate }],
      candidate: await NOISE.JPEG(stretched, new Random(3)),
    })
    expect(faults).toEqual([])
    expect(aligned.data.every((level, at) => mask.data[at >> 2] || level === base.data[at])).toBe(true)
    expect(Buffer.compare(aligned.data, base.data)).not.toBe(0)
  })

  const spoiled = (kind) => BAD[kind](scene, new Random(7))

  it.each([
    ['shifted', 'CAMERA_DRIFT'],
    ['zoomed', 'CAMERA_DRIFT'],
    ['collage', 'COLLAGE_OR_EXTRA_VIEW'],
  ])('fails for: %s', async (kind, failureClass) => {
    expect(classesOf(await verify(spoiled(kind)))).toContainEqual(failureClass)
  })

  it('names a changed face and a flat fill', async () => {
    const { nose } = scene.anatomy.person
    const faceless = painted(spoiled('flat fill'), (point) => distance(nose, point) < 16 && [190, 140, 120])
    const inspection = await verify(faceless)
    expect(inspection.faults.map(({ region }) => region)).toEqual(expect.arrayContaining(['face', 'top']))
    expect(inspection).toMatchObject({ identity_confidence: 'insufficient' })
    expect(inspection.aligned).toBeUndefined()
  })

  it('fails when the lower part of the old top is left', async () => {
    const { base, candidate } = scene.request
    const { shoulder, hip } = scene.anatomy.person
    const { y: hem } = between(middle(shoulder), middle(hip), 0.7)
    const tail = painted(candidate, ({ y }, pixel) => y > hem && base.data.subarray(pixel * 4, pixel * 4 + 3))
    expect(classesOf(await verify(tail))).toContain('GARMENT_FIDELITY')
  })
})
