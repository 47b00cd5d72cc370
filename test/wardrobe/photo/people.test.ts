import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { itemOf, requestOf } from '../../../bench/verifier/scenes'
import { loadSharp } from '../../../src/engine/core/image/load-sharp'
import { compositeEyewear } from '../../../src/wardrobe/eyewear/composite'
import { inspectReference } from '../../../src/wardrobe/intake/inspect-reference'
import { readPhoto } from '../../../src/wardrobe/intake/read-photo'
import { mainFace } from '../../../src/wardrobe/perception/faces'
import { verifyCandidate } from '../../../src/wardrobe/verifier/verify'
import { dataPath, hasSharedData } from '../../helpers/shared-data'
import { tempFolder } from '../../helpers/temp-folder'

const photos = {}
const photo = (name) => (photos[name] ??= readPhoto(dataPath('photos', `${name}.jpg`)))
const holds = (mask, { x, y }) => mask.data[Math.round(y) * mask.width + Math.round(x)] > 0

describe('reading a photo', () => {
  function saved(name, bytes) {
    const path = join(tempFolder(), name)
    writeFileSync(path, bytes)
    return path
  }

  it.each(['jpeg', 'webp'])('turns a large %s upright and scales it down', async (format) => {
    const picture = (await loadSharp())({ create: { width: 4096, height: 512, channels: 3, background: 'red' } })
    const { data } = await picture.withMetadata({ orientation: 6 }).toFormat(format).toUint8Array()
    expect(await readPhoto(saved('IMG_1.JPG', data))).toMatchObject({ width: 256, height: 2048 })
  })

  it.each([
    ['\0\0\0\x18ftypheic\0\0\0\0mif1heic', 'HEIC'],
    ['\0\0\0\x14ftypqt  \0\0\0\0', 'video'],
    ['not a picture', 'cannot be read'],
  ])('names what it cannot read, whatever the file is called (%#)', (start, words) =>
    expect(readPhoto(saved('IMG_2.jpg', start))).rejects.toThrow(words),
  )
})

describe.skipIf(!hasSharedData)('intake', () => {
  const inspect = async (name, role, other) =>
    inspectReference({
      image: await photo(name),
      role,
      known: other ? [{ image: await photo(other), role: 'face_primary_1' }] : [],
    })

  it('takes a full-length photo whose hair touches the frame, and only doubts its glasses', async () => {
    expect(await inspect('body-a-front-close', 'canonical_front')).toMatchObject({
      view: 'front',
      full_body_verified: true,
      quality_reasons: [],
      eyewear_detected: 'uncertain',
      obstruction_notes: expect.arrayContaining([expect.stringContaining('glasses')]),
    })
  })

  it('takes a second portrait of one person', async () => {
    const findings = await inspect('face-g-smiling', 'face_primary_2', 'face-g-neutral')
    expect(findings).toMatchObject({
      view: 'portrait',
      same_person_verified: true,
      nose_bridge_visible: true,
      quality_reasons: [],
    })
  })

  it.each([
    ['face-f-neutral', 'face_primary_2', 'does not match', 'face-g-neutral'],
    ['face-f-neutral', 'canonical_front', 'cuts off the', undefined],
    ['two-people', 'canonical_front', '2 people', undefined],
    ['body-e-back', 'canonical_front', 'seen from behind', undefined],
    ['garment-shirt-white', 'canonical_front', 'No person', undefined],
  ])('turns %s away as %s: %s', async (name, role, words, other) => {
    expect((await inspect(name, role, other)).quality_reasons).toEqual([expect.stringContaining(words)])
  })
})

describe.skipIf(!hasSharedData)('eyewear', () => {
  const item = itemOf('eyewear', 'Sunglasses')

  it('covers the eyes, changes no other pixel, and passes the verifier', async () => {
    const [base, product] = [await photo('body-j-front-mono'), await photo('garment-sunglasses')]
    const { image, mask } = await compositeEyewear({ base, item, product })
    const face = await mainFace(base)
    expect([...face.eyes, face.points[13]].map((point) => holds(mask, point))).toEqual([true, true, false])
    expect(image.data.every((level, at) => mask.data[at >> 2] || level === base.data[at])).toBe(true)
    const { faults } = await verifyCandidate(requestOf('photo', base, image, { item, images: [product], region: mask }))
    expect(faults).toEqual([])
  })

  it.each([
    ['body-e-back', 'garment-sunglasses'],
    ['body-a-front', 'garment-jacket-red'],
  ])('is not ready for %s and %s', async (base, product) => {
    const pending = compositeEyewear({ base: await photo(base), item, product: await photo(product) })
    await expect(pending).rejects.toMatchObject({ refusal: { code: 'EYEWEAR_TRY_ON_NOT_READY' } })
  })
})
