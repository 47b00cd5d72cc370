import type { Image } from '../../engine/core/image/image'
import type { FailureClass, RuleId } from '../../shared/wardrobe/codes'
import { maskWhere, resizeMask } from '../perception/regions'
import type { ClassifiedViolation, Inspection, Mask } from '../ports'

export function blocking(
  failureClass: FailureClass,
  rule: RuleId,
  region: string,
  evidence: string,
): ClassifiedViolation {
  return {
    failure_class: failureClass,
    rule_id: rule,
    severity: 'blocking',
    region,
    evidence,
    repair_instruction: null,
    permitted_mask_scope: null,
  }
}

/** What a look at one item found. `blemish` is at the comparison's size. */
export interface ItemFinding {
  fault?: ClassifiedViolation
  blemish?: Mask
}

export function unfaithful(region: string, evidence: string): ItemFinding {
  return { fault: blocking('GARMENT_FIDELITY', 'OUTFIT-R007', region, evidence) }
}

export function blemished(region: string, itemName: string, blemish: Mask): ItemFinding {
  const fault: ClassifiedViolation = {
    ...blocking('LOCAL_ARTIFACT', 'OUTFIT-R007', region, `${itemName} has a small mark that the item does not have.`),
    severity: 'repairable',
    repair_instruction: `Remove the mark, continuing the fabric of ${itemName} around it.`,
    permitted_mask_scope: `the mark on the ${region}`,
  }
  return { fault, blemish }
}

/** The verdict on a candidate that could not even be laid over the base. */
export function refused(fault: ClassifiedViolation, checked: string[]): Inspection {
  return { faults: [fault], identity_confidence: 'insufficient', checked }
}

export function verdict(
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

export const percent = (share: number): string => `${Number((share * 100).toFixed(share < 0.1 ? 1 : 0))}%`
