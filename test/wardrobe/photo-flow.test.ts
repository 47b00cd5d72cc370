import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { encodePng } from '../../src/engine/core/image/image'
import { addItem } from '../../src/wardrobe/items'
import { tryOn, tryOnEyewear } from '../../src/wardrobe/loop/try-on'
import { createCharacterProfile, createPhotoProfile } from '../../src/wardrobe/profiles'
import { realServices } from '../../src/wardrobe/session'
import { Store } from '../../src/wardrobe/store/store'
import { dataPath, hasSharedData } from '../helpers/shared-data'
import { tempFolder } from '../helpers/temp-folder'
import { CAPABLE } from '../helpers/wardrobe'

const BLUE = [40, 80, 190, 255]
const painted = (image, isBlue) => ({
  ...image,
  data: image.data.map((value, at) => (isBlue(at >> 2) ? BLUE[at % 4] : value)),
})

describe.skipIf(!hasSharedData)('a photo profile made of renders, with real perception', () => {
  it('goes from intake through a verified edit to eyewear', async () => {
    const folder = tempFolder()
    const store = new Store(folder)
    const edit = async ({ base, mask }) => [painted(base, (pixel) => mask.data[pixel] > 0)]
    const session = {
      store,
      services: { ...realServices(), photoEditor: async () => ({ capabilities: CAPABLE, edit }) },
    }
    const saved = (name, bytes) => {
      writeFileSync(join(folder, name), bytes)
      return join(folder, name)
    }
    const drawn = await createCharacterProfile(session, {
      name: 'Model',
      bodyPath: dataPath('bodies', 'Superhero_Female_FullBody.glb'),
    })
    const photoOf = (role) =>
      saved(`${role}.png`, store.file(drawn.profile, drawn.references.find((one) => one.role === role).storage_ref))
    const photos = Object.fromEntries(
      ['face_primary_1', 'face_primary_2', 'canonical_front'].map((role) => [role, photoOf(role)]),
    )
    const { profile, references } = await createPhotoProfile(session, { name: 'Photos', photos, hasNoEyewear: true })
    expect([references.flatMap((one) => one.quality_reasons), profile.reference_status]).toEqual([[], 'valid'])

    const blank = { width: 64, height: 64, data: new Uint8Array(64 * 64 * 4) }
    const product = saved('trousers.png', await encodePng(painted(blank, (pixel) => Math.abs((pixel % 64) - 32) < 14)))
    expect(await addItem(session, { path: product, approve: true })).toMatchObject({
      category: 'bottom',
      colors: ['blue'],
    })
    const [{ outfit }] = (await tryOn(session, {})).views
    expect(outfit.error).toBeNull()

    const glasses = await addItem(session, { path: dataPath('photos', 'garment-sunglasses.jpg'), approve: true })
    const [worn] = (await tryOnEyewear(session, { itemId: glasses.item_id })).views
    expect(worn.outfit).toMatchObject({ error: null, clean_pre_eyewear_revision_id: outfit.current_revision_id })
  })
})
