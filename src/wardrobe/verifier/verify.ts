import type { Image } from '../../engine/core/image/image'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { fitted, type Size, shrink } from '../perception/raster'
import { maskWhere, resizeMask } from '../perception/regions'
import type { ClassifiedViolation, Inspection, Mask, Verifier, VerifyRequest } from '../ports'
import { COMPARE_SIDE, overlay, sizeFault } from './align'
import { sameOutside } from './compare'
import { changedFace, driftFaults, faceHasChanged } from './drift'
import { type ItemFinding, refused } from './faults'
import { figureOfRender } from './figure'
import { judgeRenderedItem } from './rendered-item'

/** Judges a candidate by its pixels alone: nothing that the editor says of it is asked for or believed. */
export const verifyCandidate: Verifier = async (request) => {
  requireInputs(request)
  request.signal?.throwIfAborted()
  const { kind, base, candidate, mask, items } = request
  const checked = ['size and shape']
  const misfit = sizeFault(base, candidate)
  if (misfit) return refused(misfit, checked)

  const size = fitted(base, COMPARE_SIDE)
  const judgeRenders = (aligned: Image): ItemFinding[] => {
    checked.push("each garment against the item's own render")
    return items.map((item) => judgeRenderedItem(base, aligned, item, size))
  }
  if (kind === 'character' && isSameSize(base, candidate) && sameOutside(base, candidate, mask)) {
    checked.push('every protected pixel identical, so one figure, framing, pose and face')
    return verdict([], judgeRenders(candidate), candidate, mask, checked)
  }

  const before = shrink(base, size)
  const photo = kind === 'photo' ? await (await import('./photo')).examinePhoto(request, before) : undefined
  const figure = photo?.figure ?? figureOfRender(before)
  checked.push('framing and lighting')
  const laid = overlay(base, before, candidate, mask, figure)
  if ('rule_id' in laid) return refused((await photo?.crowdFault()) ?? laid, checked)

  checked.push('protected area alike to within noise, not pixel for pixel', 'face and head against the base')
  const faults = driftFaults(laid.changed, laid.protectedArea, figure)
  const isHeadNamed = faults.some(({ region }) => ['face', 'head', 'whole image'].includes(region))
  if (!isHeadNamed && faceHasChanged(base, laid.aligned, mask, figure)) faults.push(changedFace())
  request.signal?.throwIfAborted()
  if (!photo) return verdict(faults, judgeRenders(laid.aligned), laid.aligned, mask, checked)

  checked.push('number of people', 'body landmarks', "each garment changed, to the item's colours and pattern strength")
  faults.push(...(await photo.bodyFaults(laid)))
  return verdict(faults, photo.judgeItems(laid), laid.aligned, mask, checked)
}

const isSameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height

function requireInputs({ manifest, base, candidate, mask, items }: VerifyRequest): void {
  const missing = (what: string): never => {
    throw new WardrobeError('VERIFIER_INPUT_MISSING', `The result cannot be checked without ${what}.`)
  }
  const isWhole = ({ width, height, data }: Image): boolean => width * height > 0 && data.length === width * height * 4
  if (!isWhole(base) || !isWhole(candidate)) missing('both the reference and the result')
  if (!isSameSize(mask, base)) missing("a mask of the reference's size")
  for (const { wardrobe_item_id: id } of manifest.requested_changes) {
    if (!items.some(({ item }) => item.item_id === id)) missing('every item that the manifest names')
  }
  for (const { item, images, region } of items) {
    if (images.length === 0) missing(`a picture of ${item.name}`)
    if (!isSameSize(region, base)) missing(`the region of ${item.name}`)
  }
}

function verdict(
  drift: ClassifiedViolation[],
  findings: ItemFinding[],
  aligned: Image,
  mask: Mask,
  checked: string[],
): Inspection {
  const faults = [...drift, ...findings.flatMap(({ fault }) => fault ?? [])]
  const isInDoubt = drift.some(({ region }) => ['face', 'head', 'whole image', 'person'].includes(region))
  const inspection: Inspection = { faults, identity_confidence: isInDoubt ? 'insufficient' : 'high', checked }
  if (faults.some(({ severity }) => severity === 'blocking')) return inspection
  if (faults.length === 0) return { ...inspection, aligned }
  const blemishes = findings.flatMap(({ blemish }) => (blemish ? resizeMask(blemish, mask) : []))
  const repairMask = maskWhere(mask, (pixel) => mask.data[pixel] === 255 && blemishes.some(({ data }) => data[pixel]))
  return { ...inspection, aligned, repairMask }
}
