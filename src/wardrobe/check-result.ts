/** Verifies a try-on that was made in any editor. It uses no profile, key or record. */
import { parse } from 'node:path'
import type { Image } from '../engine/core/image/image'
import { InputError } from '../shared/errors'
import { type Category, displaces } from '../shared/wardrobe/categories'
import type { CheckReport, PhotoCheckRequest } from '../shared/wardrobe/check'
import { WardrobeError } from '../shared/wardrobe/codes'
import { writeBeside } from './export-looks'
import { readPhoto } from './intake/read-photo'
import { pngOf } from './pictures'
import { isEmpty, unionOf } from './pixels'
import type { Inspection } from './ports'
import type { Services, Session } from './session'

export interface CheckedPictures {
  base: Image
  items: { category: Category; image: Image }[]
  candidate: Image
}

export async function checkResult({ services, signal }: Session, request: PhotoCheckRequest): Promise<CheckReport> {
  for (const one of request.items) {
    const rival = request.items.find((other) => other !== one && displaces(one.category, other.category))
    if (rival) {
      const message = `${one.category}=${one.path} and ${rival.category}=${rival.path} would be worn in the same place.`
      throw new InputError({ message, fix: 'Give one of them.' })
    }
  }
  const [base, candidate, ...images] = await Promise.all(
    [request.photo, request.result, ...request.items.map(({ path }) => path)].map(readPhoto),
  )
  const items = request.items.map(({ category }, index) => ({ category, image: images[index] }))
  const { faults, checked, aligned } = await checkPictures(services, { base, items, candidate }, signal)
  const png = faults.length === 0 && aligned ? await pngOf(aligned) : undefined
  return { render_allowed: png !== undefined, violations: faults, checked, png }
}

export async function checkPictures(
  services: Services,
  { base, items: pictures, candidate }: CheckedPictures,
  signal?: AbortSignal,
): Promise<Inspection> {
  const inputs = pictures.map(({ category, image }) => ({
    item: { item_id: category, category, name: `The ${category}`, subcategory: null },
    images: [image],
  }))
  const { regions } = await services.makeMasks({ base, items: inputs, signal })
  const hidden = pictures.find((_, index) => isEmpty(regions[index]))
  if (hidden) {
    const message = `The photo does not show where the ${hidden.category} is worn.`
    throw new WardrobeError('OUTFIT_RENDER_MODE_UNSAFE', message, 'Use a full-length photo.')
  }
  const items = inputs.map((input, index) => ({ ...input, region: regions[index] }))
  return services.verify({ kind: 'photo', base, candidate, mask: unionOf(regions), items, signal })
}

/** Writes `<result's name>_verified.png`, and replaces no file. */
export function saveChecked(_: Session, request: { result: string; png: Uint8Array; folder: string }): Promise<string> {
  return writeBeside(request.folder, `${parse(request.result).name}_verified`, request.png)
}
