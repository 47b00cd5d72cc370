import type { Image } from '../../engine/core/image/image'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { fitted, type Size, shrink } from '../perception/raster'
import type { Inspection, Verifier, VerifyRequest } from '../ports'
import { COMPARE_SIDE, overlay, sizeFault } from './align'
import { sameOutside } from './compare'
import { changedFace, driftFaults, faceHasChanged } from './drift'
import { type ItemFinding, refused, unfaithful, verdict } from './faults'
import { figureOfRender } from './figure'
import { judgeRenderedItem } from './rendered-item'

const IDENTICAL = 'every protected pixel identical, so one figure, framing, pose and face'

/** Judges a candidate by its pixels alone: nothing that the editor says of it is asked for or believed. */
export const verifyCandidate: Verifier = async (request) => {
  requireInputs(request)
  request.signal?.throwIfAborted()
  const { kind, manifest, base, candidate, mask, items } = request
  const isExact = isSameSize(base, candidate) && sameOutside(base, candidate, mask)
  if (kind === 'character') return verifyRender(request, isExact)
  // Only a try-on's own eyewear is known to be the product's pixels. A result from elsewhere has no manifest.
  if (manifest && isExact && items.every(({ item }) => item.category === 'eyewear')) return verifyEyewear(request)
  return (await import('./photo/verify-photo')).verifyPhoto(request)
}

function verifyRender({ base, candidate, mask, items }: VerifyRequest, isExact: boolean): Inspection {
  const checked = ['size and shape']
  const misfit = sizeFault(base, candidate)
  if (misfit) return refused(misfit, checked)

  const size = fitted(base, COMPARE_SIDE)
  const judgeRenders = (aligned: Image): ItemFinding[] => {
    checked.push("each garment against the item's own render")
    return items.map((item) => judgeRenderedItem(base, aligned, item, size))
  }
  if (isExact) {
    checked.push(IDENTICAL)
    return verdict([], judgeRenders(candidate), candidate, mask, checked)
  }

  const before = shrink(base, size)
  const figure = figureOfRender(before)
  checked.push('framing and lighting')
  const laid = overlay(base, before, candidate, mask, figure)
  if ('rule_id' in laid) return refused(laid, checked)

  checked.push('protected area alike to within noise, not pixel for pixel', 'face and head against the base')
  const faults = driftFaults(laid.changed, laid.protectedArea, figure)
  const isHeadNamed = faults.some(({ region }) => ['face', 'head', 'whole image'].includes(region))
  if (!isHeadNamed && faceHasChanged(base, laid.aligned, mask, figure)) faults.push(changedFace())
  return verdict(faults, judgeRenders(laid.aligned), laid.aligned, mask, checked)
}

/** Frames are laid on from the product's own pixels, so all that can be wrong is that none show. */
function verifyEyewear({ base, candidate, mask, items }: VerifyRequest): Inspection {
  const isOn = Buffer.compare(base.data, candidate.data) !== 0
  const findings = isOn ? [] : [unfaithful('eyewear', `${items[0].item.name} was not put on: nothing changed.`)]
  return verdict([], findings, candidate, mask, [IDENTICAL, 'the frames show'])
}

const isSameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height

function requireInputs({ manifest, base, candidate, mask, items }: VerifyRequest): void {
  const missing = (what: string): never => {
    throw new WardrobeError('VERIFIER_INPUT_MISSING', `The result cannot be checked without ${what}.`)
  }
  const isWhole = ({ width, height, data }: Image): boolean => width * height > 0 && data.length === width * height * 4
  if (!isWhole(base) || !isWhole(candidate)) missing('both the reference and the result')
  if (!isSameSize(mask, base)) missing("a mask of the reference's size")
  for (const { wardrobe_item_id: id } of manifest?.requested_changes ?? []) {
    if (!items.some(({ item }) => item.item_id === id)) missing('every item that the manifest names')
  }
  for (const { item, images, region } of items) {
    if (images.length === 0) missing(`a picture of ${item.name}`)
    if (!isSameSize(region, base)) missing(`the region of ${item.name}`)
  }
}
