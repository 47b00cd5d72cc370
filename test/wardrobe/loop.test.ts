import { readdirSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readImage } from '../../src/engine/io/image/read-image'
import { exportLook } from '../../src/wardrobe/export-looks'
import { updateItem } from '../../src/wardrobe/items'
import { rankLooks } from '../../src/wardrobe/looks'
import { fixLook, regenerate, tryOn, tryOnEyewear } from '../../src/wardrobe/loop/try-on'
import { shownImage } from '../../src/wardrobe/pictures'
import { randomOutfits } from '../../src/wardrobe/style/choose'
import { tempFolder } from '../helpers/temp-folder'
import { CAPABLE, levelsOf, refusedWith, scriptedWardrobe } from '../helpers/wardrobe'

const shown = async ({ session, profile }, id) =>
  readImage(await shownImage(session, { profile: profile.profile_id, kind: 'revision', id }))

async function attemptsAfter(...script) {
  const wardrobe = await scriptedWardrobe()
  wardrobe.world.script = script
  const look = await tryOn(wardrobe.session, { itemIds: [await wardrobe.add('top')] })
  return { ...wardrobe, ...look.views[0], look }
}

describe('the loop', () => {
  it('pastes only the mask, and keeps what is worn', async () => {
    const result = await attemptsAfter('pass')
    const { data } = await shown(result, result.outfit.current_revision_id)
    expect(Array.from({ length: 8 }, (_, row) => data[row * 32])).toEqual([3, 3, 100, 100, 3, 3, 3, 3])
    expect(result.attempts[0].manifest).toMatchObject({
      view_selection_reason: 'default_front_only',
      inherited_base_items: [{ category: 'footwear', action: 'preserve_exact' }],
      forbidden_additions: expect.arrayContaining(['hat', 'footwear']),
    })
  })

  it('calls a repeated failure a mode failure, and makes one strict attempt more', async () => {
    const { attempts, outfit, world, look } = await attemptsAfter('POSE_DRIFT', 'POSE_DRIFT', 'CAMERA_DRIFT')
    expect(attempts.map(({ revision }) => revision.failure_class)).toEqual([
      'POSE_DRIFT',
      'GENERATION_MODE_FAILURE',
      'CAMERA_DRIFT',
    ])
    expect(attempts.map(({ verification_run: run }) => run.retry_source)).toEqual([
      'canonical_base',
      'canonical_base',
      'none',
    ])
    expect(world.calls.map(({ manifest, faces }) => [manifest.locality, faces.length])).toEqual([
      ['normal', 2],
      ['normal', 2],
      ['strict', 0],
    ])
    expect([outfit.error.code, outfit.score, look.compliment]).toEqual(['OUTPUT_VERIFICATION_FAILED', null, undefined])
  })

  it.each([
    ['IDENTITY_DRIFT', 'IDENTITY_PRESERVATION_FAILED'],
    ['unsure', 'IDENTITY_PRESERVATION_FAILED'],
    ['POSE_DRIFT', 'ANGLE_POSE_LOCK_FAILED'],
    ['GARMENT_FIDELITY', undefined],
  ])('names the lock that %s breaks', async (outcome, cause) => {
    const { error } = (await attemptsAfter(outcome, outcome, outcome)).outfit
    expect([error.code, error.cause_code]).toEqual(['OUTPUT_VERIFICATION_FAILED', cause])
  })

  it.each([[['pass']], [['POSE_DRIFT', 'pass']]])('fixes one item and leaves the other, after %j', async (script) => {
    const wardrobe = await scriptedWardrobe()
    const { session, world, add } = wardrobe
    const itemIds = [await add('top'), await add('bottom')]
    await tryOn(session, { itemIds })
    world.script = [...script]
    const [{ outfit }] = (await fixLook(session, { note: 'crooked collar', itemId: itemIds[0] })).views
    const { data } = await shown(wardrobe, outfit.current_revision_id)
    expect([0, 2, 4].map((row) => data[row * 32])).toEqual([3, 100 + script.length, 100])
    expect(world.calls.at(-1).instruction).toContain('crooked collar')
  })

  it('makes the named views that have a reference, and says which have none', async () => {
    const { session, add } = await scriptedWardrobe()
    expect(await tryOn(session, { itemIds: [await add('top')], views: ['back', 'front'] })).toMatchObject({
      views: [{ outfit: { generation_view: 'front', error: null } }],
      warnings: [{ code: 'REFERENCE_VIEW_NOT_AVAILABLE', message: expect.stringContaining('back') }],
    })
  })

  it('repairs a local artifact once, within a tight mask', async () => {
    const { attempts, world } = await attemptsAfter('LOCAL_ARTIFACT', 'LOCAL_ARTIFACT', 'pass')
    expect(attempts.map(({ verification_run: run }) => run.verdict)).toEqual(['repair', 'fail', 'pass'])
    expect(world.calls.map(({ mask }) => mask.data.filter(Boolean).length)).toEqual([16, 8, 16])
    expect(attempts[1].revision).toMatchObject({
      edit_scope: 'local_fix',
      parent_revision_id: attempts[0].revision.revision_id,
    })
  })

  it.each([
    ['blind', 'VERIFIER_VISUAL_INSPECTION_UNAVAILABLE'],
    ['refuse', 'EDITOR_REFUSED'],
  ])('stops at once on %s', async (outcome, code) => {
    const { outfit, world } = await attemptsAfter(outcome)
    expect([outfit.error.code, outfit.current_revision_id, world.calls.length]).toEqual([code, '', 1])
  })

  it('refuses before it calls an editor', async () => {
    const { session, world, add, store, profile } = await scriptedWardrobe()
    const itemIds = [await add('top')]
    const strokes = { front: [{ erases: false, radius: 0.2, points: [[0.5, 0]] }] }
    for (const [request, code] of [
      [{ itemIds, replace: ['footwear'] }, 'WARDROBE_CATEGORY_MISSING'],
      [{ itemIds: [await add('bottom', { approve: false })] }, 'WARDROBE_ITEM_NOT_APPROVED'],
      [{ itemIds, views: ['side', 'back'] }, 'REFERENCE_VIEW_NOT_AVAILABLE'],
      [{ itemIds, strokes }, 'OUTFIT_RENDER_MODE_UNSAFE'],
    ])
      await expect(tryOn(session, request)).rejects.toMatchObject(refusedWith(code))
    for (const [lacking, code] of [
      ['real_base_edit_supported', 'OUTFIT_LOCAL_EDIT_UNAVAILABLE'],
      ['explicit_masks_supported', 'OUTFIT_RENDER_MODE_UNSAFE'],
      ['failed_candidates_excludable', 'RENDER_PIPELINE_CONSTRAINT_FAILURE'],
      ['output_cardinality_enforceable', 'RENDER_PIPELINE_CONSTRAINT_FAILURE'],
    ]) {
      world.capabilities = { ...CAPABLE, [lacking]: false }
      await expect(tryOn(session, { itemIds })).rejects.toMatchObject(refusedWith(code))
    }
    expect([world.calls, store.all('render_manifests', profile)]).toEqual([[], []])
    world.capabilities = { ...CAPABLE, explicit_masks_supported: false, logical_localized_edit_supported: true }
    expect((await tryOn(session, { itemIds })).views[0].attempts[0].verification_run.mask_mode).toBe(
      'logical_localized',
    )
  })

  it('never completes an outfit, and compliments only a changed look', async () => {
    const { session, add } = await scriptedWardrobe()
    const [top] = [await add('top', { colors: ['red'] }), await add('footwear'), await add('hat')]
    const first = await tryOn(session, {})
    expect([first.views[0].outfit.wardrobe_item_ids, typeof first.compliment]).toEqual([[top], 'string'])
    expect((await tryOn(session, { itemIds: [top], replace: ['footwear'] })).compliment).toBeUndefined()
    expect((await tryOn(session, { itemIds: [await add('top', { colors: ['navy'] })] })).compliment).toContain('navy')
    const scores = rankLooks(session, {}).map(({ score }) => score)
    expect([scores.length, scores]).toEqual([3, scores.toSorted((a, b) => b - a)])
  })

  it('branches every pair of glasses from the clean revision', async () => {
    const result = await attemptsAfter('pass')
    const clean = result.outfit.current_revision_id
    for (const level of [5, 6]) {
      const [{ outfit, attempts }] = (await tryOnEyewear(result.session, { itemId: await result.add('eyewear') })).views
      expect([outfit.clean_pre_eyewear_revision_id, attempts.at(-1).revision.parent_revision_id]).toEqual([
        clean,
        clean,
      ])
      expect(levelsOf(await shown(result, outfit.current_revision_id))).toEqual(new Set([3, 100, level]))
    }
  })

  it('draws distinct random outfits that keep their locks', async () => {
    const { session, add } = await scriptedWardrobe()
    const ids = []
    for (const category of ['top', 'top', 'bottom', 'bottom', 'bottom', 'dress', 'hat', 'bottom'])
      ids.push(await add(category))
    updateItem(session, { itemId: ids[7], status: 'removed' })
    const draw = (request) =>
      randomOutfits(session, { count: 50, seed: 1, ...request }).map(({ wardrobe_item_ids: one }) => one.join())
    expect(new Set(draw({})).size).toBe(7)
    expect(draw({ lockedIds: [ids[0]] }).sort()).toEqual(
      ids
        .slice(2, 5)
        .map((id) => `${ids[0]},${id}`)
        .sort(),
    )
    expect(draw({ count: 2 })).toEqual(draw({ count: 2 }))
  })

  it('over random histories, never shows a quarantined image, or reuses one but for the single repair', async () => {
    const outcome = fc.constantFrom(
      'pass',
      'pass',
      'LOCAL_ARTIFACT',
      'LOCAL_ARTIFACT',
      'POSE_DRIFT',
      'IDENTITY_DRIFT',
      'none',
      'two',
      'unsure',
      'blind',
      'refuse',
    )
    const step = fc.tuple(
      fc.constantFrom('try', 'regenerate', 'fix', 'eyewear'),
      fc.array(outcome, { minLength: 3, maxLength: 3 }),
    )
    const history = async (steps) => {
      const wardrobe = await scriptedWardrobe()
      const { session, world, store, profile, add } = wardrobe
      const [top, glasses] = [await add('top'), await add('eyewear')]
      const actions = {
        try: () => tryOn(session, { itemIds: [top] }),
        regenerate: () => regenerate(session, {}),
        fix: () => fixLook(session, { note: 'collar' }),
        eyewear: () => tryOnEyewear(session, { itemId: glasses }),
      }
      for (const [action, script] of steps) {
        const before = world.calls.length
        const quarantined = store.all('outfit_revisions', profile, ['candidate_status', 'quarantined'])
        world.script = [...script]
        await actions[action]().catch((error) => expect(error.name).toBe('InputError'))
        const calls = world.calls.slice(before)
        expect(calls.length).toBeLessThanOrEqual(3)
        const failed = world.calls.filter((call) => call.outcome !== 'pass')
        let repairs = 0
        calls.forEach((call, index) => {
          const inputs = [call.base, ...call.faces, ...call.items.flatMap(({ images }) => images)]
          const reused = failed.filter(({ level }) => inputs.some((image) => levelsOf(image).has(level)))
          for (const source of reused)
            expect([source.level, source.outcome, ++repairs]).toEqual([calls[index - 1].level, 'LOCAL_ARTIFACT', 1])
          if (index > 0 && reused.length === 0) expect(levelsOf(call.base)).toEqual(new Set([3]))
          expect(call.manifest).toMatchObject({
            attempt: index + 1,
            parent_manifest_id: calls[index - 1]?.manifest.manifest_id ?? null,
          })
          const { outfit_id } = store.all('outfits', profile).at(-1)
          const earlier = quarantined.filter((revision) => revision.outfit_id === outfit_id)
          expect(call.manifest.excluded_candidate_ids).toHaveLength(earlier.length + index)
        })
      }
      const revisions = store.all('outfit_revisions', profile)
      for (const revision of revisions) {
        const call = world.calls.find(({ manifest }) => manifest.manifest_id === revision.render_manifest_id)
        const image = await shown(wardrobe, revision.revision_id).catch(() => undefined)
        expect(image !== undefined).toBe(!call || call.outcome === 'pass')
        for (const level of image ? levelsOf(image) : [])
          expect(world.calls[level - 100]?.outcome ?? 'pass').toBe('pass')
      }
      for (const { look_id: id, current_revision_id } of store.all('outfits', profile)) {
        const folder = tempFolder()
        await exportLook(session, { id, folder })
        expect(readdirSync(folder)).toHaveLength(current_revision_id ? 1 : 0)
      }
      store.close()
    }
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 6 }), history), { seed: 6, numRuns: 30 })
  })
})
