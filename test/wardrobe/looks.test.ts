import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readImage } from '../../src/engine/io/image/read-image'
import { WardrobeError } from '../../src/shared/wardrobe/codes'
import { allowedRevisions, viewState } from '../../src/shared/wardrobe/looks'
import { exportCollage, exportLook } from '../../src/wardrobe/export-looks'
import { restoreItem, updateItem } from '../../src/wardrobe/items'
import { deleteLook, readLook, renameLook } from '../../src/wardrobe/looks'
import { fixLook, regenerate, tryOn, tryOnEyewear } from '../../src/wardrobe/loop/try-on'
import { grow } from '../../src/wardrobe/perception/regions'
import { profileContents } from '../../src/wardrobe/profiles'
import { restoreRevision, takeOffEyewear } from '../../src/wardrobe/revisions'
import { DATABASE_FILE } from '../../src/wardrobe/store/store'
import { tempFolder } from '../helpers/temp-folder'
import { CAPABLE, levelsOf, scriptedWardrobe } from '../helpers/wardrobe'

async function dressed(options) {
  const wardrobe = await scriptedWardrobe(options)
  const top = await wardrobe.add('top', { name: 'Red shirt' })
  return { ...wardrobe, top, look: await tryOn(wardrobe.session, { itemIds: [top] }) }
}
const exported = async (session, request = {}) => exportLook(session, { folder: tempFolder(), ...request })
const brightest = async (path) => Math.max(...levelsOf(await readImage(path)))
const shownView = (session, id) => readLook(session, { id }).views[0]

describe('revisions', () => {
  it('are all kept through a fix, a regeneration and eyewear, and each can be shown and exported again', async () => {
    const { session, world, add, top } = await dressed()
    await fixLook(session, { note: 'collar' })
    world.script = ['POSE_DRIFT']
    await regenerate(session, {})
    const glasses = await add('eyewear', { name: 'Glasses' })
    await tryOnEyewear(session, { itemId: glasses })
    const paths = await exported(session, { revisions: 'all' })
    expect(paths.map((path) => basename(path))).toEqual([
      ...[1, 2, 3].map((number) => `Ana_Red-shirt_front_r${number}.png`),
      'Ana_Red-shirt+Glasses_front_r4.png',
    ])
    expect(await Promise.all(paths.map(brightest))).toEqual([100, 101, 103, 103])

    const { attempts } = shownView(session)
    const ids = allowedRevisions(attempts).map(({ revision_id }) => revision_id)
    expect(takeOffEyewear(session, {}).views[0].outfit).toMatchObject({
      current_revision_id: ids[2],
      wardrobe_item_ids: [top],
    })
    expect(() => takeOffEyewear(session, {})).toThrow('no eyewear')
    expect(restoreRevision(session, { revisionId: ids[3] }).itemIds).toEqual([top, glasses])
    restoreRevision(session, { revisionId: ids[0] })
    expect(await brightest((await exported(session))[0])).toBe(100)
    await fixLook(session, { note: 'cuff' })
    expect(levelsOf(world.calls.at(-1).base)).toEqual(new Set([3, 100]))
    expect(() => restoreRevision(session, { revisionId: attempts[2].revision.revision_id })).toThrow(
      'no allowed revision',
    )
  })

  it('take a newly brushed mask, and keep it until it is brushed again', async () => {
    const { session, world } = await dressed()
    const stroke = { erases: false, radius: 0.1, points: [[0.5, 0.8]] }
    for (const strokes of [{ front: [stroke] }, undefined, { front: [] }]) await regenerate(session, { strokes })
    const [plain, brushed, kept, cleared] = world.calls.map(({ mask }) => mask.data.filter(Boolean).length)
    expect([brushed > plain, kept, cleared]).toEqual([true, brushed, plain])
  })

  it('make a mask afresh if it was not brushed', async () => {
    const { session, world } = await dressed()
    const { makeMasks } = session.services
    session.services.makeMasks = async (request) => {
      const masks = await makeMasks(request)
      return { ...masks, regions: masks.regions.map((region) => grow(region, 1)) }
    }
    await regenerate(session, {})
    const [first, second] = world.calls.map(({ mask }) => mask.data.filter(Boolean).length)
    expect(second).toBeGreaterThan(first)
  })
})

describe("a view's state", () => {
  it('stays verified after a fix that fails, whose answer says why', async () => {
    const { session, world, look } = await dressed()
    world.script = ['refuse']
    const [{ outfit }] = (await fixLook(session, { note: 'collar' })).views
    const { current_revision_id, score } = look.views[0].outfit
    expect(outfit).toMatchObject({ error: { code: 'EDITOR_REFUSED' }, current_revision_id, score })
    expect(viewState(outfit)).toBe('verified')
  })

  it('is withheld only when the verifier withheld it', async () => {
    const { session, world, top } = await dressed()
    const stateAfter = async (...script) => {
      world.script = script
      return viewState((await tryOn(session, { itemIds: [top] })).views[0].outfit)
    }
    expect([await stateAfter('none', 'two', 'POSE_DRIFT'), await stateAfter('refuse')]).toEqual([
      'withheld',
      'declined',
    ])
    const edit = () => Promise.reject(new WardrobeError('EDITOR_FAILED', 'It had a server error.'))
    session.services.photoEditor = async () => ({ capabilities: CAPABLE, edit })
    expect(await stateAfter()).toBe('failed')
  })
})

describe('a look', () => {
  it('is found by its name, which no other look can have', async () => {
    const { session, look, top } = await dressed()
    renameLook(session, { name: ' Friday ' })
    await tryOn(session, { itemIds: [top] })
    expect(() => renameLook(session, { name: 'FRIDAY' })).toThrow('already a look')
    expect((await regenerate(session, { id: 'friday' })).look_id).toBe(look.look_id)
    expect(basename((await exported(session, { id: 'Friday' }))[0])).toBe('Ana_Friday_front_r2.png')
    expect(renameLook(session, { id: 'Friday', name: '' }).views[0].outfit.look_name).toBeUndefined()
  })

  it('is worn again, with an item in place of its rival', async () => {
    const { session, add, top } = await dressed()
    const [skirt, jeans] = [await add('bottom'), await add('bottom')]
    const { look_id: fromLook } = await tryOn(session, { itemIds: [top, skirt] })
    expect((await tryOn(session, { fromLook })).itemIds).toEqual([top, skirt])
    expect((await tryOn(session, { fromLook, itemIds: [jeans] })).itemIds).toEqual([top, jeans])
  })

  it('is erased whole from the file, and takes nothing that another look uses', async () => {
    const { session, store, profile, world, folder, look, top } = await dressed()
    const before = ['outfits', 'outfit_revisions', 'verification_runs', 'render_manifests'].map((table) => [
      table,
      store.all(table, profile),
    ])
    world.script = ['POSE_DRIFT', 'pass', 'refuse', 'refuse']
    const { look_id: id } = await tryOn(session, { itemIds: [top] })
    for (let round = 0; round < 2; round++) await regenerate(session, {})
    const png = readFileSync((await exported(session))[0])
    const holds = (bytes) => readFileSync(join(folder, DATABASE_FILE)).includes(bytes)
    expect(holds(png)).toBe(true)
    deleteLook(session, { id })
    expect([holds(png), holds(id)]).toEqual([false, false])
    for (const [table, records] of before) expect(store.all(table, profile)).toEqual(records)
    // The two looks had the same mask.
    expect((await regenerate(session, { id: look.look_id })).views[0].outfit.error).toBeNull()
  })
})

describe('an export', () => {
  it('replaces no other file, and is not written twice', async () => {
    const { session } = await dressed()
    const folder = tempFolder()
    writeFileSync(join(folder, 'Ana_Red-shirt_front.png'), 'mine')
    for (let round = 0; round < 2; round++) await exported(session, { folder })
    expect(readdirSync(folder).sort()).toEqual(['Ana_Red-shirt_front.png', 'Ana_Red-shirt_front_2.png'])
    expect(readFileSync(join(folder, 'Ana_Red-shirt_front.png'), 'utf8')).toBe('mine')
  })

  it('has a name that Windows takes, inside the folder, whatever the look is called', async () => {
    const { session } = await dressed()
    const folder = tempFolder()
    const names = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 90 }),
      fc.constantFrom('..\\..\\CON', '../a:b?.', '青いドレス'.repeat(30)),
    )
    const isSafe = async (name) => {
      renameLook(session, { name })
      const [path] = await exported(session, { folder })
      expect([path, basename(path)]).toEqual([
        join(folder, basename(path)),
        expect.stringMatching(/^Ana_[^<>:"/\\|?*.\p{C}]*front\.png$/u),
      ])
    }
    await fc.assert(fc.asyncProperty(names, isSafe), { seed: 1, numRuns: 20 })
  })

  it('is a collage only on request, of allowed pictures alone', async () => {
    const photos = ['face_primary_1', 'face_primary_2', 'canonical_front', 'body_side', 'body_back']
    const { session, world, add, look } = await dressed({ photos })
    world.script = ['pass', 'refuse', 'pass']
    const other = await tryOn(session, { itemIds: [await add('top', { name: 'Tee' })] })
    const collage = async (ids, view) => {
      const path = await exportCollage(session, { ids, view, folder: tempFolder() })
      const image = await readImage(path)
      return [basename(path), image.width, [...levelsOf(image)].filter((level) => level >= 100 && level < 255)]
    }
    expect(await exported(session)).toHaveLength(2)
    expect(await collage([other.look_id])).toEqual(['Ana_Tee_collage.png', 32, [103, 105]])
    const both = [look.look_id, other.look_id]
    expect(await collage(both)).toEqual(['Ana_Red-shirt-vs-Tee_front_collage.png', 32, [100, 103]])
    await expect(collage(both, 'side')).rejects.toThrow('no verified side view in common')
  })
})

it('puts a removed item back as it was', async () => {
  const { session, add } = await dressed()
  await add('hat', { name: 'Cap', approve: false })
  const { items } = profileContents(session, {})
  for (const { name } of items) updateItem(session, { itemId: name, status: 'removed' })
  expect(profileContents(session, {})).toMatchObject({ items: [], removedItems: { length: 2 } })
  for (const { name } of items) restoreItem(session, { itemId: name })
  expect(profileContents(session, {})).toMatchObject({ items, removedItems: [] })
})
