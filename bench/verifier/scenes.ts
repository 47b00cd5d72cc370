/** Correct try-ons, made without an image model: real fabric laid into a photo's mask, and dressed renders. */
import { join } from 'node:path'
import { boundsOf } from '../../src/engine/core/geometry/mesh'
import type { Image } from '../../src/engine/core/image/image'
import { frameBounds } from '../../src/engine/core/render/camera'
import { drawScene } from '../../src/engine/core/render/draw'
import { readBody } from '../../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../../src/engine/io/gltf/read-skinned'
import { readImage } from '../../src/engine/io/image/read-image'
import type { Vec3 } from '../../src/shared/model'
import type { Category } from '../../src/shared/wardrobe/categories'
import type { RenderManifest, WardrobeItem } from '../../src/shared/wardrobe/records'
import { cutOf } from '../../src/wardrobe/masks/cut'
import { makePhotoMasks } from '../../src/wardrobe/masks/photo-masks'
import { wornIn } from '../../src/wardrobe/masks/zones'
import { type Anatomy, anatomyOf } from '../../src/wardrobe/perception/anatomy'
import { ARM } from '../../src/wardrobe/perception/body-parts'
import { readItemPicture } from '../../src/wardrobe/perception/item-picture'
import { clamp, warp } from '../../src/wardrobe/perception/raster'
import { grow, intersect, maskWhere, resizeMask } from '../../src/wardrobe/perception/regions'
import { unionOf } from '../../src/wardrobe/pixels'
import type { Mask, VerifyRequest } from '../../src/wardrobe/ports'

export interface Scene {
  name: string
  /** Its candidate is the correct try-on. */
  request: VerifyRequest
  anatomy: Anatomy
  /** Where the new garment shows. */
  cloth: Mask
}

/** Each product photo's category and name, and a stretch of its fabric as shares of the photo (model-labelled). */
const PRODUCTS = {
  'shirt-red-plaid': ['top', 'Plaid shirt', 0.28, 0.3, 0.7, 0.78],
  'shirt-white': ['top', 'White shirt', 0.3, 0.2, 0.75, 0.85],
  'trousers-black': ['bottom', 'Black trousers', 0.33, 0.16, 0.68, 0.4],
  loafers: ['footwear', 'Loafers', 0.1, 0.55, 0.35, 0.72],
  'jacket-red': ['outerwear', 'Red jacket', 0.3, 0.3, 0.7, 0.82],
  'tshirt-grey': ['top', 'Grey T-shirt', 0.28, 0.25, 0.68, 0.78],
  'jeans-floral': ['bottom', 'Floral jeans', 0.27, 0.14, 0.75, 0.36],
  'dress-grey': ['dress', 'Grey dress', 0.22, 0.2, 0.76, 0.88],
} satisfies Record<string, [Category, string, number, number, number, number]>
export type ProductName = keyof typeof PRODUCTS

/** Only what masks, editors and the verifier read of an item. */
export function itemOf(category: Category, name: string): WardrobeItem {
  const eyewear = { lens_type: null, dimensions: null }
  return { item_id: name, category, name, subcategory: null, colors: [] as string[], eyewear } as WardrobeItem
}

export function requestOf(
  kind: VerifyRequest['kind'],
  base: Image,
  candidate: Image,
  input: VerifyRequest['items'][number],
): VerifyRequest {
  const manifest = { requested_changes: [{ wardrobe_item_id: input.item.item_id }] } as RenderManifest
  return { kind, manifest, base, candidate, mask: input.region, items: [input] }
}

export const copyOf = ({ width, height, data }: Image): Image => ({ width, height, data: new Uint8Array(data) })

export async function anatomyIn(image: Image): Promise<Anatomy> {
  const anatomy = await anatomyOf(image)
  if (!anatomy) throw new Error('No person was found in a benchmark picture.')
  return anatomy
}

export async function photoScene(name: string, base: Image, data: string, product: ProductName): Promise<Scene> {
  const [category, itemName, left, top, right, bottom] = PRODUCTS[product]
  const picture = await readImage(join(data, 'photos', `garment-${product}.jpg`))
  const item = itemOf(category, itemName)
  const [region] = (await makePhotoMasks({ base, items: [{ item, images: [picture] }] })).regions
  const anatomy = await anatomyIn(base)
  const { sleeves, hem } = cutOf(item, await readItemPicture(picture, category))
  const { partAt, along, levelAt } = anatomy
  const covered = maskWhere(anatomy.raster, (pixel) => {
    const joint = ARM.indexOf(partAt(pixel))
    if (category === 'footwear') return false
    if (joint >= 0) return category !== 'bottom' && joint + along[pixel] < sleeves[0] * 2
    return ['thigh', 'shin'].includes(partAt(pixel)) && levelAt(pixel) > 1 && levelAt(pixel) < hem[0] + 0.1
  })
  const cloth = intersect(resizeMask(grow(unionOf([wornIn(anatomy, category), covered]), 1.5), base), region)

  const across = { x: (right - left) * picture.width, y: 0 }
  const down = { x: 0, y: (bottom - top) * picture.height }
  const width = Math.round(anatomy.torso * anatomy.scale * 0.7)
  const size = { width, height: Math.round((width * down.y) / across.x) }
  const fabric = warp(picture, { origin: { x: left * picture.width, y: top * picture.height }, across, down }, size)
  const mirror = (at: number, length: number): number =>
    Math.min(at % (2 * length), 2 * length - 1 - (at % (2 * length)))
  const dressed = copyOf(base)
  cloth.data.forEach((isCloth, pixel) => {
    if (!isCloth) return
    const [x, y] = [pixel % base.width, Math.floor(pixel / base.width)]
    const source = (mirror(y, size.height) * width + mirror(x, width)) * 4
    const folds = 0.95 + 0.15 * Math.sin((x * 9 + y * 4) / width)
    for (let channel = 0; channel < 3; channel++) {
      const at = pixel * 4 + channel
      dressed.data[at] +=
        ((clamp(fabric.data[source + channel] * folds, 0, 255) - base.data[at]) * region.data[pixel]) / 255
    }
  })
  return {
    name: `${name} in ${product}`,
    request: requestOf('photo', base, dressed, { item, images: [picture], region }),
    anatomy,
    cloth,
  }
}

export async function renderScene(data: string, bodyName: string, outfit: string, from: Vec3): Promise<Scene> {
  const body = await readBody(join(data, 'bodies', `${bodyName}.glb`))
  const { parts, materials } = await readSkinnedGarment(join(data, 'outfits', `${outfit}.glb`), body)
  const clothes = parts.filter(({ name }) => /body|legs/i.test(name)).map(({ mesh }) => ({ mesh, materials }))
  const size = { width: 900, height: 900 }
  const camera = frameBounds(boundsOf(body.mesh.positions), from, 0.9)
  const base = await drawScene({ camera, objects: [body] }, size)
  const dressed = await drawScene({ camera, objects: [body, ...clothes] }, size)
  const alone = await drawScene({ camera, objects: clothes }, { ...size, background: 'transparent' })
  const cloth = maskWhere(size, (pixel) => dressed.objectIds[pixel] > 0)
  const input = { item: itemOf('dress', outfit), images: [alone], region: cloth }
  const request = { ...requestOf('character', base, copyOf(dressed), input), mask: grow(cloth, 2) }
  return { name: `${bodyName} in ${outfit}`, request, anatomy: await anatomyIn(base), cloth }
}
