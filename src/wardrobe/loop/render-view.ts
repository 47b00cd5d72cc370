/** One view's attempts: edit, verify, then accept or quarantine. A failed candidate's pixels stay in this file. */

import type { Image } from '../../engine/core/image/image'
import { toProblem } from '../../shared/errors'
import { type Refusal, WardrobeError } from '../../shared/wardrobe/codes'
import { describeViolation } from '../../shared/wardrobe/guidance'
import type { EditScope, Outfit, Profile, RenderManifest } from '../../shared/wardrobe/records'
import { MAX_ATTEMPTS, type TryOnProgress } from '../../shared/wardrobe/requests'
import { pngOf } from '../pictures'
import { isEmpty, overlapOf, pasteMasked, sameSize, unionOf } from '../pixels'
import type { ClassifiedViolation, Editor, Inspection, ItemInput, Mask } from '../ports'
import { identityOf } from '../references'
import type { Session } from '../session'
import { blocking } from '../verifier/faults'
import { firstManifest, instructionFor, type ManifestFacts, passCapabilityGate, retryManifest } from './manifest'
import { judge, recordsOf } from './verdict'

/** A small edit of a picture that already wears the items. */
interface LocalEdit {
  image: Image
  mask: Mask
  instruction: string
  revisionId: string
}

export interface ViewJob extends Pick<ManifestFacts, 'outfit' | 'inherited' | 'reason' | 'isBrushed'> {
  profile: Profile
  editor: Editor
  /** The reference; for eyewear, the clean revision. */
  base: Image
  faces: Image[]
  items: ItemInput[]
  scope: EditScope
  parentId: string | null
  /** The user's fix of an accepted revision. The first attempt edits that revision; a retry starts from the base. */
  fix?: LocalEdit
  /** What changes in the outfit once a candidate is accepted. */
  onAccept?: Partial<Outfit>
}

/** Gives the outfit as it was saved: with a new current revision, or with the error that ended the attempts. */
export async function renderView(session: Session, job: ViewJob): Promise<Outfit> {
  const { store, signal } = session
  const { base } = job
  const records = job.items.map(({ item }) => item)
  const identity = identityOf(store, job.profile, job.outfit.clean_base_reference_id)
  const mask = unionOf(job.items.map(({ region }) => region))
  const maskPng = await pngOf(mask)
  // Eyewear is a composite, which would come out the same a second time.
  const allowed = job.scope === 'eyewear' ? 1 : MAX_ATTEMPTS
  const excludedIds = store
    .all('outfit_revisions', job.outfit, ['outfit_id', job.outfit.outfit_id])
    .filter((revision) => revision.candidate_status === 'quarantined')
    .map((revision) => revision.revision_id)
  let manifest = firstManifest({ ...job, items: records, excludedIds, gate: passCapabilityGate(job.editor) })
  // Whichever attempt passes, a fix changes nothing of the accepted picture outside its own region.
  const target = job.fix ?? { image: base, mask }
  let outfit: Outfit = { ...job.outfit, error: null }
  let local = job.fix
  let repairCount = 0
  let lastSignature: string | null = null
  const save = (changes: Partial<Outfit>): Outfit => {
    outfit = { ...outfit, ...changes }
    store.put('outfits', outfit)
    return outfit
  }
  const tell = (stage: TryOnProgress['stage'], reason?: string): void =>
    session.emit?.({ view: outfit.generation_view, attempt: manifest.attempt, stage, reason })

  for (;;) {
    signal?.throwIfAborted()
    const editMaskPng = local ? await pngOf(local.mask) : maskPng
    const maskRef = store.transaction(() => {
      manifest = { ...manifest, approved_edit_mask_refs: [store.putFile(outfit, editMaskPng)] }
      store.put('render_manifests', manifest)
      save({ render_manifest_id: manifest.manifest_id })
      return store.putFile(outfit, maskPng)
    })
    tell('editing')
    const images = await callEditor(session, job, manifest, mask, local)
    if (!Array.isArray(images)) return save({ error: images })

    tell('verifying')
    const { inspection, refusal } = await inspect(session, job, manifest, mask, images)
    const isLast = manifest.attempt >= allowed || refusal !== undefined
    const spot =
      inspection.repairMask && sameSize(inspection.repairMask, mask)
        ? overlapOf(inspection.repairMask, target.mask)
        : undefined
    const pasted = inspection.aligned && pasteMasked(target.image, inspection.aligned, target.mask)
    const canRepair = !isLast && repairCount === 0 && pasted !== undefined && spot !== undefined && !isEmpty(spot)
    const judgement = judge(inspection, canRepair, lastSignature)
    const { revision, run } = recordsOf({
      outfit,
      manifest,
      inspection,
      judgement,
      maskRef,
      repairCount,
      isLast,
      scope: local ? 'local_fix' : job.scope,
      parentId: local?.revisionId ?? job.parentId,
      identity,
    })
    const png = run.render_allowed && pasted ? await pngOf(pasted) : undefined
    store.transaction(() => {
      store.put('verification_runs', run)
      store.put('outfit_revisions', png ? { ...revision, image_ref: store.putFile(outfit, png) } : revision)
      if (png) save({ ...job.onAccept, current_revision_id: revision.revision_id })
      else if (isLast) save({ error: refusal ?? finalRefusal(job.scope, inspection.faults) })
    })
    tell(png ? 'accepted' : 'quarantined', revision.qa_findings[0])
    if (png || isLast) return outfit

    local = undefined
    if (judgement.verdict === 'repair' && pasted && spot) {
      const instruction = inspection.faults.map((fault) => fault.repair_instruction ?? fault.evidence).join(' ')
      local = { image: pasted, mask: spot, instruction, revisionId: revision.revision_id }
      repairCount++
    }
    lastSignature = judgement.signature
    manifest = retryManifest(manifest, revision.revision_id, judgement.isRepeat ? 'strict' : 'normal')
  }
}

/** The editor gets copies, so that it cannot touch the pixels that it is judged against. */
async function callEditor(
  { signal }: Session,
  job: ViewJob,
  manifest: RenderManifest,
  mask: Mask,
  local?: LocalEdit,
): Promise<Image[] | Refusal> {
  const isStrict = manifest.locality === 'strict'
  const copy = (picture: Image): Image => ({
    width: picture.width,
    height: picture.height,
    data: new Uint8Array(picture.data),
  })
  try {
    return await job.editor.edit({
      manifest: structuredClone(manifest),
      instruction: instructionFor(
        manifest,
        job.items.map(({ item }) => item),
        { repair: local?.instruction, wish: local ? undefined : job.fix?.instruction },
      ),
      base: copy(local?.image ?? job.base),
      mask: copy(local?.mask ?? mask),
      faces: isStrict ? [] : job.faces,
      items: isStrict ? job.items.map((input) => ({ ...input, images: input.images.slice(0, 1) })) : job.items,
      signal,
    })
  } catch (error) {
    signal?.throwIfAborted()
    return error instanceof WardrobeError ? error.refusal : { ...toProblem(error), code: 'EDITOR_FAILED' }
  }
}

/** Fails closed: a pass needs one image, no fault, a sure identity and something to paste. */
async function inspect(
  { services, signal }: Session,
  job: ViewJob,
  manifest: RenderManifest,
  mask: Mask,
  images: Image[],
): Promise<{ inspection: Inspection; refusal?: Refusal }> {
  const unseen = (...fault: Parameters<typeof blocking>): Inspection => ({
    faults: [blocking(...fault)],
    identity_confidence: 'insufficient',
    checked: [],
  })
  if (images.length === 0)
    return { inspection: unseen('GENERATION_MODE_FAILURE', 'OUTFIT-R001', 'output', 'The editor gave no image.') }
  if (images.length > 1)
    return {
      inspection: unseen(
        'COLLAGE_OR_EXTRA_VIEW',
        'OUTFIT-R009',
        'output',
        `The editor gave ${images.length} images, not one.`,
      ),
    }
  try {
    const { base, items, profile } = job
    const inspection = await services.verify({
      kind: profile.kind,
      manifest,
      base,
      candidate: images[0],
      mask,
      items,
      signal,
    })
    const aligned = inspection.aligned && sameSize(inspection.aligned, base) ? inspection.aligned : undefined
    if (inspection.faults.length === 0 && !aligned) throw new Error('It gave no picture to keep.')
    const isSound = inspection.faults.every((fault) => fault.failure_class === 'LOCAL_ARTIFACT')
    const doubts =
      isSound && inspection.identity_confidence !== 'high'
        ? [blocking('IDENTITY_DRIFT', 'OUTFIT-R003', 'face', 'It could not be confirmed that this is the same person.')]
        : []
    return { inspection: { ...inspection, aligned, faults: [...doubts, ...inspection.faults] } }
  } catch (error) {
    signal?.throwIfAborted()
    const message = `The result could not be inspected, so it is withheld. ${toProblem(error).message}`
    const code = error instanceof WardrobeError ? error.refusal.code : 'VERIFIER_VISUAL_INSPECTION_UNAVAILABLE'
    return {
      inspection: unseen('GENERATION_MODE_FAILURE', 'OUTFIT-R011', 'output', message),
      refusal: { code, message },
    }
  }
}

function finalRefusal(scope: EditScope, faults: ClassifiedViolation[]): Refusal {
  const identity = faults.find((fault) => fault.failure_class === 'IDENTITY_DRIFT')
  const pose = faults.find((fault) => fault.failure_class === 'POSE_DRIFT' || fault.failure_class === 'CAMERA_DRIFT')
  const reason = describeViolation(identity ?? pose ?? faults[0])
  if (scope === 'eyewear') return { code: 'EYEWEAR_IDENTITY_QA_FAILED', message: `The eyewear did not pass. ${reason}` }
  return {
    code: 'OUTPUT_VERIFICATION_FAILED',
    cause_code: identity ? 'IDENTITY_PRESERVATION_FAILED' : pose && 'ANGLE_POSE_LOCK_FAILED',
    message: `None of ${MAX_ATTEMPTS} attempts passed the verifier. ${reason}`,
    fix: 'Try again, or with other items or another editor.',
  }
}
