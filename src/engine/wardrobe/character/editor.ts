/** The offline editor: it draws the garments on the posed body, and depth says exactly which pixels are theirs. */
import { WardrobeError } from '../../../shared/wardrobe/codes'
import type { CharacterSource, Profile, WardrobeItem } from '../../../shared/wardrobe/records'
import { type Drawing, drawScene } from '../../render/draw'
import { localEditor } from '../local-editor'
import type { Fitter } from '../loop/fitting'
import { emptyMask } from '../pixels'
import type { Mask } from '../ports'
import { loadReference, referenceIdOf } from '../references'
import type { Store } from '../store/store'
import { findClashes } from './clashes'
import { storedBody, storedGarment } from './models'
import { poseOf } from './poses'
import { cameraOf, drawShaded, posedBody, posedGarment, VIEW_SIZE } from './studio'

const ALONE = {
  width: VIEW_SIZE.width / 2,
  height: VIEW_SIZE.height / 2,
  samples: 1,
  background: 'transparent',
} as const

export async function characterFitter(
  store: Store,
  profile: Profile,
  character: CharacterSource,
  items: WardrobeItem[],
): Promise<Fitter> {
  const body = await storedBody(store, profile, character.body_ref)
  const garments = await Promise.all(
    items.map(({ name, garment_ref }) => {
      if (garment_ref) return storedGarment(store, profile, garment_ref, character.body_ref)
      throw new WardrobeError('OUTFIT_LOCAL_EDIT_UNAVAILABLE', `${name} is a picture, and a character wears GLBs.`)
    }),
  )
  const pose = await poseOf(body, character)
  const figure = posedBody(body, pose)
  const worn = garments.map((garment) => posedGarment(garment, body, pose))
  const itemOfObject = [-1, ...worn.flatMap((objects, index) => objects.map(() => index))]
  return {
    clashes: findClashes(
      body,
      pose,
      garments,
      items.map(({ name }) => name),
    ),
    async fit(view) {
      const camera = cameraOf(figure, view)
      const [base, dressed, ...alone] = await Promise.all([
        loadReference(store, profile, referenceIdOf(profile, view)),
        drawShaded([figure, ...worn.flat()], camera, VIEW_SIZE),
        ...worn.map((objects) => drawScene({ objects, camera }, ALONE)),
      ])
      const regions = regionsOf(dressed, itemOfObject, items.length)
      const inputs = items.map((item, index) => ({ item, images: [alone[index]], region: regions[index] }))
      return { base, inherited: [], items: inputs, editor: localEditor(dressed) }
    },
  }
}

/** Each item's pixels, and the one-pixel seam of skin or backdrop that its anti-aliased edge blends into. */
function regionsOf(drawing: Drawing, itemOfObject: number[], count: number): Mask[] {
  const { width, objectIds } = drawing
  const regions = Array.from({ length: count }, () => emptyMask(drawing))
  for (let pixel = 0; pixel < objectIds.length; pixel++) {
    if (objectIds[pixel] <= 0) continue
    const { data } = regions[itemOfObject[objectIds[pixel]]]
    const x = pixel % width
    data[pixel] = 255
    if (x > 0 && objectIds[pixel - 1] <= 0) data[pixel - 1] = 255
    if (x < width - 1 && objectIds[pixel + 1] <= 0) data[pixel + 1] = 255
    if (objectIds[pixel - width] <= 0) data[pixel - width] = 255
    if (objectIds[pixel + width] <= 0) data[pixel + width] = 255
  }
  return regions
}
