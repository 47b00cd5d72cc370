/** A photo wardrobe of tiny pictures, whose editor and perception follow a script. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { encodePng } from '../../src/engine/core/image/image'
import { WardrobeError } from '../../src/shared/wardrobe/codes'
import { addItem } from '../../src/wardrobe/items'
import { createPhotoProfile } from '../../src/wardrobe/profiles'
import { Store } from '../../src/wardrobe/store/store'
import { tempFolder } from './temp-folder'

const SIDE = 8
const flat = (level) => ({
  width: SIDE,
  height: SIDE,
  data: new Uint8Array(SIDE * SIDE * 4).map((_, at) => (at % 4 === 3 ? 255 : level)),
})
const rows = (from, to) => ({
  width: SIDE,
  height: SIDE,
  data: new Uint8Array(SIDE * SIDE).fill(255, from * SIDE, to * SIDE),
})
export const levelsOf = ({ data }) => new Set(data.filter((_, at) => at % 4 === 0))
const CLEAR = {
  same_person_verified: true,
  full_body_verified: true,
  eyewear_detected: false,
  quality_reasons: [],
  obstruction_notes: [],
}
export const CAPABLE = {
  real_base_edit_supported: true,
  explicit_masks_supported: true,
  logical_localized_edit_supported: false,
  failed_candidates_excludable: true,
  output_cardinality_enforceable: true,
}

/**
 * `script` holds what becomes of each editor call: pass, none, two, refuse, blind, unsure, or a failure class.
 * Each call paints the whole picture in a grey level of its own, from 100 up, so its pixels can be traced.
 */
export async function scriptedWardrobe({
  photos = ['face_primary_1', 'face_primary_2', 'canonical_front'],
  findings = {},
} = {}) {
  const folder = tempFolder()
  const store = new Store(folder)
  const world = { script: [], calls: [], capabilities: CAPABLE, findings }
  let made = 0
  const picture = async () => {
    const path = join(folder, `${++made}.png`)
    writeFileSync(path, await encodePng(flat(made)))
    return path
  }
  async function edit(request) {
    const call = { ...request, outcome: world.script.shift() ?? 'pass', level: 100 + world.calls.length }
    world.calls.push(call)
    if (call.outcome === 'refuse') throw new WardrobeError('EDITOR_REFUSED', 'Refused.')
    return Array({ none: 0, two: 2 }[call.outcome] ?? 1).fill(flat(call.level))
  }
  async function verify({ candidate, items }) {
    const { outcome } = items[0].item.category === 'eyewear' ? { outcome: 'pass' } : world.calls.at(-1)
    if (outcome === 'blind') throw new Error('No model.')
    const severity = outcome === 'LOCAL_ARTIFACT' ? 'repairable' : 'blocking'
    const faults = /^[A-Z]/.test(outcome)
      ? [{ failure_class: outcome, rule_id: 'OUTFIT-R002', severity, region: 'arm', evidence: 'Seen.' }]
      : []
    return {
      faults,
      identity_confidence: outcome === 'unsure' ? 'insufficient' : 'high',
      checked: ['all'],
      aligned: candidate,
      repairMask: rows(3, 4),
    }
  }
  const services = {
    photoEditor: async () => ({ capabilities: world.capabilities, edit }),
    verify,
    makeMasks: async ({ items }) => ({
      regions: items.map(({ item }) => (item.category === 'top' ? rows(2, 4) : rows(4, 6))),
      inherited: [
        { category: 'top', description: 'a grey top' },
        { category: 'footwear', description: 'white shoes' },
      ],
    }),
    maskFault: async ({ mask }) =>
      mask.data.subarray(0, SIDE).some(Boolean) ? 'The mask covers the face.' : undefined,
    inspect: async ({ role }) => ({ ...CLEAR, ...world.findings[role] }),
    compositeEyewear: async ({ product }) => ({
      image: product,
      mask: rows(product.data[0] % 2, (product.data[0] % 2) + 1),
    }),
  }
  const session = { store, services }
  const given = {}
  for (const role of photos) given[role] = await picture()
  const { profile, references } = await createPhotoProfile(session, { name: 'Ana', photos: given })
  const add = async (category, details = {}) =>
    (await addItem(session, { path: await picture(), category, approve: true, ...details })).item_id
  return { folder, store, session, world, profile, references, picture, add }
}

export const refusedWith = (code) => ({ refusal: { code } })
