/** The checks that need the perception models. Only photos import this file. */
import { WardrobeError } from '../../../shared/wardrobe/codes'
import { anatomyOf } from '../../perception/anatomy'
import { loadNetworks } from '../../perception/networks'
import { findPeople } from '../../perception/people'
import { areaOf, grow, intersect, inverse, resizeMask, subtract } from '../../perception/regions'
import { pasteMasked } from '../../pixels'
import type { ClassifiedViolation, Inspection, VerifyRequest } from '../../ports'
import { blocking, refused, verdict } from '../faults'
import { judgeAdditions } from './additions'
import { bodyFault } from './body'
import { readEdit } from './edit'
import { judgeItem } from './item'
import { faceFault, inheritedFault, lostFault, poseFault, sceneFaults, seamFault } from './kept'
import { layOver } from './lay-over'
import { fadedArea, pastedArea } from './paste'
import { judgeLettering } from './words'

export async function verifyPhoto({ base, candidate, mask, items, signal }: VerifyRequest): Promise<Inspection> {
  await loadNetworks(signal)
  const before = await anatomyOf(base)
  if (!before) {
    const message = 'No person was found in the photo, so the result cannot be checked.'
    throw new WardrobeError('VERIFIER_VISUAL_INSPECTION_UNAVAILABLE', message, 'Use another photo.')
  }
  const checked = ['number of people']
  const { length } = await findPeople(candidate, 'quick')
  if (length > before.people) {
    return refused(
      blocking('COLLAGE_OR_EXTRA_VIEW', 'OUTFIT-R010', 'people', `The picture shows ${length} people or views.`),
      checked,
    )
  }
  const laid = layOver(base, before.raster, candidate, resizeMask(mask, before.raster))
  if ('rule_id' in laid) return refused(laid, [...checked, laid.region])
  checked.push('framing and lighting')
  signal?.throwIfAborted()

  const { aligned, lost } = laid
  const edit = await readEdit(before, aligned, items)
  const pasted = pastedArea(edit)
  if (areaOf(intersect(pasted, lost)) > (before.torso * 0.1) ** 2) {
    return refused(
      blocking('CAMERA_DRIFT', 'OUTFIT-R006', 'framing', 'The picture was cropped through the clothing.'),
      checked,
    )
  }
  const outside = subtract(inverse(grow(pasted, 2)), grow(lost, 8))
  const isUnderHat = items.some(({ item }) => item.category === 'hat')
  checked.push(
    `the ${before.face ? 'face' : 'head'} against the photo's own`,
    items.some(({ item }) => item.category === 'gloves') ? 'limbs' : 'limbs and hands',
    'the other clothes, hair and accessories, and the scene',
    'the seam of the paste',
  )
  const drift: ClassifiedViolation[] = [
    faceFault(edit, base, isUnderHat),
    (await poseFault(edit)) ?? bodyFault(edit),
    inheritedFault(edit, outside) ?? lostFault(edit, pasted),
    ...sceneFaults(edit, outside),
    seamFault(edit, pasted),
  ].flatMap((fault) => fault ?? [])
  checked.push('lettering and added things')
  const findings = await judgeLettering(edit)
  for (const item of edit.items) findings.push(await judgeItem(edit, item, checked))
  findings.push(...judgeAdditions(edit, pasted))
  const shown = pasteMasked(base, aligned, intersect(resizeMask(fadedArea(edit, pasted), base), mask))
  const distinct = [...new Map(drift.map((fault) => [fault.region, fault])).values()]
  return verdict(distinct, findings, shown, mask, checked)
}
