/** From what the verifier saw to the records of one candidate. */
import { FAILURE_CLASSES, type FailureClass } from '../../shared/wardrobe/codes'
import type { EditScope, Outfit, OutfitRevision, RenderManifest, VerificationRun } from '../../shared/wardrobe/records'
import type { ClassifiedViolation, Inspection } from '../ports'
import { newId, now, ownerOf } from '../store/store'

export interface Judgement {
  verdict: VerificationRun['verdict']
  failureClass: FailureClass | null
  signature: string | null
  /** The attempt before failed in the same way. */
  isRepeat: boolean
}

export function judge({ faults }: Inspection, canRepair: boolean, lastSignature: string | null): Judgement {
  if (faults.length === 0) return { verdict: 'pass', failureClass: null, signature: null, isRepeat: false }
  const structural = faults.filter((fault) => fault.failure_class !== 'LOCAL_ARTIFACT')
  if (structural.length === 0) {
    const isRepairable = canRepair && faults.every((fault) => fault.severity === 'repairable')
    return {
      verdict: isRepairable ? 'repair' : 'fail',
      failureClass: 'LOCAL_ARTIFACT',
      signature: null,
      isRepeat: false,
    }
  }
  const rank = (fault: ClassifiedViolation): number => FAILURE_CLASSES.indexOf(fault.failure_class)
  const [worst] = structural.toSorted((a, b) => rank(a) - rank(b))
  const signature = `${worst.failure_class}:${worst.rule_id}:${worst.region}`
  const isRepeat = signature === lastSignature
  return {
    verdict: 'fail',
    failureClass: isRepeat ? 'GENERATION_MODE_FAILURE' : worst.failure_class,
    signature,
    isRepeat,
  }
}

export interface Candidate {
  outfit: Outfit
  manifest: RenderManifest
  inspection: Inspection
  judgement: Judgement
  scope: EditScope
  parentId: string | null
  maskRef: string
  /** Why the base is taken to show the profile's person. */
  identity: string
  repairCount: number
  isLast: boolean
}

/** The revision comes without its image, which only an accepted one is given. */
export function recordsOf(candidate: Candidate): { revision: OutfitRevision; run: VerificationRun } {
  const { outfit, manifest, inspection, judgement } = candidate
  const { verdict } = judgement
  const passed = verdict === 'pass'
  const [revision_id, verification_run_id] = [newId('rev'), newId('run')]
  const clearOf = (...classes: FailureClass[]): boolean =>
    inspection.checked.length > 0 && !inspection.faults.some((fault) => classes.includes(fault.failure_class))
  const common = {
    ...ownerOf(outfit),
    mask_mode: manifest.mask_mode,
    approved_edit_mask_ref: candidate.maskRef,
    logical_edit_regions: manifest.logical_edit_regions,
    failure_class: judgement.failureClass,
    structural_failure_signature: judgement.signature,
    created_at: now(),
  }
  const run: VerificationRun = {
    verification_run_id,
    candidate_revision_id: revision_id,
    attempt: manifest.attempt,
    verifier_skill: 'fashion-output-verifier',
    body_reference_id: manifest.base_reference_id,
    // The verifier compares the result with its base. It does not read the face photos.
    face_reference_ids: [],
    wardrobe_item_ids: manifest.requested_changes.map((change) => change.wardrobe_item_id),
    verdict,
    retry_source:
      passed || candidate.isLast ? 'none' : verdict === 'repair' ? 'last_compliant_candidate' : 'canonical_base',
    identity_confidence: inspection.identity_confidence,
    blocking_rule_ids: [
      ...new Set(inspection.faults.filter((fault) => fault.severity === 'blocking').map((fault) => fault.rule_id)),
    ],
    violations: inspection.faults.map(({ failure_class: _class, ...violation }) => violation),
    checked: inspection.checked.length > 0 ? [...inspection.checked, candidate.identity] : [],
    render_allowed: passed,
    ...common,
  }
  const revision: OutfitRevision = {
    revision_id,
    outfit_id: outfit.outfit_id,
    parent_revision_id: candidate.parentId,
    render_manifest_id: manifest.manifest_id,
    image_ref: '',
    edit_scope: candidate.scope,
    protected_attributes: manifest.protected_regions,
    // The pose is not looked at in a picture that is too small or relit, or in which nobody can be made out.
    angle_pose_lock_passed:
      clearOf('POSE_DRIFT', 'CAMERA_DRIFT', 'COLLAGE_OR_EXTRA_VIEW', 'GENERATION_MODE_FAILURE') &&
      !inspection.faults.some(({ region }) => region === 'person'),
    identity_gate_passed: inspection.identity_confidence === 'high' && clearOf('IDENTITY_DRIFT'),
    verifier_status: passed ? 'pass' : verdict === 'repair' ? 'repair_requested' : 'failed',
    render_status: passed ? 'render_allowed' : 'withheld',
    verification_run_ids: [verification_run_id],
    repair_cycle_count: candidate.repairCount,
    candidate_status: passed ? 'accepted' : 'quarantined',
    quarantined_at: passed ? null : common.created_at,
    qa_status: passed ? 'accepted' : verdict === 'repair' ? 'needs_fix' : 'rejected',
    qa_findings: inspection.faults.map((fault) => fault.evidence),
    ...common,
  }
  return { revision, run }
}
