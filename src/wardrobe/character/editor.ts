/** The offline editor: it draws the garments on the posed body, and depth says exactly which pixels are theirs. */

import { type Drawing, drawScene } from '../../engine/core/render/draw'
import type { SceneObject } from '../../engine/core/render/scene'
import { WardrobeError } from '../../shared/wardrobe/codes'
import type { CharacterSource, Profile, WardrobeItem } from '../../shared/wardrobe/records'
import { localEditor } from '../local-editor'
import type { Fitter } from '../loop/fitting'
import { emptyMask } from '../pixels'
import type { Mask } from '../ports'
import { loadReference, referenceIdOf } from '../references'
import type { Store } from '../store/store'
import { findClashes, findPokes } from './clashes'
import { storedBody, storedGarment } from './models'
import { poseOf } from './poses'
import { cameraOf, drawShaded, posedBody, posedGarment, VIEW_SIZE } from './studio'

const MOVED_LEVELS = 24
const MOST_MOVED_PIXELS = 200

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
  if (character.pose.source === 'clip') await requireSamePose(store, profile, figure)
  const worn = garments.map((garment) => posedGarment(garment, body, pose))
  const names = items.map(({ name }) => name)
  const itemOfObject = [-1, ...worn.flatMap((objects, index) => objects.map(() => index))]
  return {
    clashes: [findPokes, findClashes].flatMap((find) => find(body, pose, garments, names)),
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

/** A pack stays outside the store, so its clip may have changed since the references were drawn. */
async function requireSamePose(store: Store, profile: Profile, figure: SceneObject): Promise<void> {
  const [base, bare] = await Promise.all([
    loadReference(store, profile, referenceIdOf(profile, 'three_quarter')),
    drawShaded([figure], cameraOf(figure, 'three_quarter'), VIEW_SIZE),
  ])
  let moved = 0
  for (let at = 1; at < bare.data.length; at += 4) if (Math.abs(bare.data[at] - base.data[at]) > MOVED_LEVELS) moved++
  if (moved > MOST_MOVED_PIXELS)
    throw new WardrobeError(
      'ANGLE_POSE_LOCK_FAILED',
      "The pose's clip has changed since the references were drawn.",
      'Choose a pose again, which draws new ones.',
    )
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
