import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'libsql'
import { describe, expect, it } from 'vitest'
import { tryOn } from '../../src/wardrobe/loop/try-on'
import { shownImage } from '../../src/wardrobe/pictures'
import { createPhotoProfile, deleteProfile } from '../../src/wardrobe/profiles'
import { addReference, answerReference } from '../../src/wardrobe/references'
import { DATABASE_FILE, Store } from '../../src/wardrobe/store/store'
import { wardrobeJobs } from '../../src/wardrobe/wardrobe'
import { tempFolder } from '../helpers/temp-folder'
import { refusedWith, scriptedWardrobe } from '../helpers/wardrobe'

async function used() {
  const wardrobe = await scriptedWardrobe()
  wardrobe.world.script = ['POSE_DRIFT']
  const look = await tryOn(wardrobe.session, { itemIds: [await wardrobe.add('top')] })
  return { ...wardrobe, ...look.views[0], file: join(wardrobe.folder, DATABASE_FILE) }
}

describe('the store', () => {
  it('has the database itself refuse changes to manifests, runs and revisions', async () => {
    const { file, store, attempts } = await used()
    const database = new Database(file)
    for (const table of ['render_manifests', 'verification_runs', 'outfit_revisions']) {
      for (const sql of [
        `UPDATE ${table} SET record = '{}'`,
        `DELETE FROM ${table}`,
        `REPLACE INTO ${table} SELECT * FROM ${table}`,
      ])
        expect(() => database.exec(sql)).toThrow('immutable')
    }
    const relabelled = { ...attempts[0].revision, revision_id: 'other', render_status: 'render_allowed' }
    expect(() => store.put('outfit_revisions', relabelled)).toThrow('needs a verification run')
  })

  it.skipIf(process.platform === 'win32')('is closed to other accounts', async () => {
    expect(statSync((await used()).file).mode & 0o077).toBe(0)
  })

  it('advises a backup only for a damaged file', () => {
    const [damaged, blocked] = [tempFolder(), tempFolder()]
    writeFileSync(join(damaged, DATABASE_FILE), 'not SQLite '.repeat(100))
    mkdirSync(join(blocked, DATABASE_FILE))
    const advises = (words) =>
      expect.objectContaining({ problem: expect.objectContaining({ fix: expect.stringContaining(words) }) })
    expect(() => new Store(damaged)).toThrow(advises('backup'))
    expect(() => new Store(blocked)).toThrow(advises('Close any program'))
  })

  it.each([
    ['another program writes', 'BEGIN IMMEDIATE', 'ROLLBACK', 'locked'],
    ['another program reads', 'BEGIN; SELECT * FROM marks', 'ROLLBACK', 'locked'],
    ['the disk is full', 'PRAGMA max_page_count = 1', 'PRAGMA max_page_count = 1000000', 'disk is full'],
    ['it is read-only', 'PRAGMA query_only = ON', 'PRAGMA query_only = OFF', 'read-only'],
  ])('says so, changes nothing and recovers when %s', async (_, fault, mend, words) => {
    const { file, folder, profile } = await used()
    const store = new Store(folder, 'local', 10)
    const database = fault.startsWith('PRAGMA') ? store.database : new Database(file)
    const before = readFileSync(file)
    const change = () =>
      store.transaction(() => {
        store.mark('changed')
        return store.putFile(profile, new Uint8Array(500_000))
      })
    database.exec(fault)
    expect(change).toThrow(new RegExp(`wardrobe\\.db: .*${words}.*\\. \\w+`))
    database.exec(mend)
    expect([readFileSync(file).equals(before), store.isMarked('changed')]).toEqual([true, false])
    const ref = change()
    expect(new Store(folder).file(profile, ref)).toHaveLength(500_000)
  })

  it.skipIf(process.platform !== 'linux')('holds the file open once, however many jobs have run', async () => {
    const folder = tempFolder()
    await wardrobeJobs({ folder }).createPhotoProfile({ name: 'Bo' }, {})
    for (let call = 0; call < 600; call++) await wardrobeJobs({ folder }).profileContents({}, {})
    const handles = readdirSync('/proc/self/fd').map((handle) => `/proc/self/fd/${handle}`)
    expect(handles.filter((path) => existsSync(path) && readlinkSync(path).startsWith(folder))).toHaveLength(1)
    new Database(join(folder, DATABASE_FILE)).exec('PRAGMA user_version = 99')
    await expect(wardrobeJobs({ folder }).profileContents({}, {})).rejects.toThrow('A newer Garment Studio')
  })

  it('refuses a newer database untouched', async () => {
    const { file, folder } = await used()
    new Database(file).exec('PRAGMA user_version = 99')
    const before = readFileSync(file)
    expect(() => new Store(folder)).toThrow('A newer Garment Studio')
    expect(readFileSync(file).equals(before)).toBe(true)
  })

  it('keeps users and profiles apart, and erases a deleted profile from the file', async () => {
    const { file, folder, session, store, profile, outfit } = await used()
    const request = { profile: profile.profile_id, kind: 'revision', id: outfit.current_revision_id }
    const png = Buffer.from(await shownImage(session, request))
    await expect(shownImage({ store: new Store(folder, 'someone else') }, request)).rejects.toThrow('no profile')
    await createPhotoProfile(session, { name: 'Bo' })
    await expect(shownImage(session, { ...request, profile: 'Bo' })).rejects.toThrow('withheld')
    expect(readFileSync(file).includes(png)).toBe(true)
    deleteProfile(session, { profile: 'ana' })
    expect([png, profile.profile_id].map((bytes) => readFileSync(file).includes(bytes))).toEqual([false, false])
    expect(store.profiles()).toMatchObject([{ display_name: 'Bo', active: true }])
  })
})

describe('readiness', () => {
  it('follows the references and the items', async () => {
    const findings = { canonical_front: { eyewear_detected: 'uncertain' }, face_primary_2: { eyewear_detected: true } }
    const { session, store, world, references, picture, add } = await scriptedWardrobe({ findings })
    expect(
      references.map(({ role, quality_status, storage_ref }) => [role, quality_status, storage_ref !== '']),
    ).toEqual([
      ['face_primary_1', 'pass', true],
      ['supplemental', 'replace', false],
      ['supplemental', 'supplemental_only', true],
    ])
    expect(store.profile()).toMatchObject({
      reference_status: 'replacement_required',
      next_action_stage: 'replace_reference',
      ready_for_eyewear_try_on: false,
      allowed_generation_views: [],
    })
    expect(() => answerReference(session, { referenceId: references[1].reference_id, answer: 'confirmed' })).toThrow(
      'turned away',
    )
    answerReference(session, { referenceId: references[2].reference_id, answer: 'confirmed' })
    expect(store.profile()).toMatchObject({ ready_for_eyewear_try_on: true, ready_for_outfit_generation: false })

    world.findings = {}
    await addReference(session, { role: 'face_primary_2', path: await picture() })
    expect(store.profile()).toMatchObject({
      reference_status: 'valid',
      reference_mode: 'front_only',
      next_action_stage: 'add_wardrobe_items',
    })
    for (const role of ['body_three_quarter', 'body_back']) await addReference(session, { role, path: await picture() })
    await add('top')
    await add('eyewear')
    expect(store.profile()).toMatchObject({
      allowed_generation_views: ['front', 'back', 'three_quarter'],
      automatic_generation_views: ['front', 'back'],
      next_action_stage: 'create_outfit',
    })
    expect((await tryOn(session, {})).views).toHaveLength(2)
    expect(store.profile().next_action_stage).toBe('try_on_eyewear')

    world.findings = { canonical_front: { quality_reasons: ['This is someone else.'] } }
    await addReference(session, { role: 'canonical_front', path: await picture() })
    expect(store.profile().pose_lock_reference_id).toBe(references[2].reference_id)
  })

  it('wants two different faces, each matched with the others', async () => {
    const { session, world, picture } = await scriptedWardrobe({ photos: [] })
    const reasonOf = async (role, path) => (await addReference(session, { role, path })).quality_reasons.join()
    const face = await picture()
    expect(await reasonOf('face_primary_1', face)).toBe('')
    expect(await reasonOf('face_primary_2', face)).toContain('two different')
    const unmatched = { same_person_verified: false }
    world.findings = { canonical_front: unmatched, body_back: unmatched }
    expect(await reasonOf('canonical_front', await picture())).toContain('could not be compared')
    expect(await reasonOf('body_back', await picture())).toBe('')
  })

  it("asks who is in a photo that shows no face, and records the answer as the user's word", async () => {
    const { session, store, world, picture, add } = await scriptedWardrobe()
    world.findings = { body_side: { same_person_verified: false, eyewear_detected: 'uncertain' } }
    const offer = async () => addReference(session, { role: 'body_side', path: await picture(), hasNoEyewear: true })
    const answer = ({ reference_id: referenceId }, answer) => answerReference(session, { referenceId, answer })
    const stranger = await offer()
    expect(stranger).toMatchObject({
      role: 'supplemental',
      same_person_verified: false,
      eyewear_basis: 'user_statement',
    })
    expect(answer(stranger, 'other_person')).toMatchObject({ quality_status: 'replace', storage_ref: '' })
    expect(store.profile().allowed_generation_views).toEqual(['front'])

    expect(answer(await offer(), 'confirmed')).toMatchObject({ role: 'body_side', same_person_basis: 'user_statement' })
    await tryOn(session, { itemIds: [await add('top')], views: ['side'] })
    expect(store.all('verification_runs', store.profile())).toMatchObject([
      { face_reference_ids: [], checked: ['all', "the reference is this person by the user's word"] },
    ])
  })

  it('takes the first front photo as the person, though a side photo came before it', async () => {
    const { session, picture } = await scriptedWardrobe({ photos: [] })
    const side = await addReference(session, { role: 'body_side', path: await picture() })
    expect(side).toMatchObject({ role: 'supplemental', same_person_verified: false })
    answerReference(session, { referenceId: side.reference_id, answer: 'confirmed' })
    const front = await addReference(session, { role: 'canonical_front', path: await picture() })
    expect(front).toMatchObject({ role: 'canonical_front', same_person_basis: 'first_photo' })
  })

  it('loses no photo to one that is turned away', async () => {
    const { session, store, world, profile, picture } = await scriptedWardrobe()
    const offer = (path, findings) => {
      world.findings = { body_side: findings }
      return addReference(session, { role: 'body_side', path })
    }
    const first = await picture()
    const kept = [await offer(first), await offer(await picture())]
    kept.push(await offer(await picture(), { eyewear_detected: 'uncertain' }))
    await offer(first, { quality_reasons: ['This is someone else.'] })
    for (const { reference_id: id } of kept)
      expect(await shownImage({ store }, { profile: profile.profile_id, kind: 'reference', id })).not.toHaveLength(0)
  })

  it('holds eyewear back until the references are known to be without it', async () => {
    const { session, add } = await scriptedWardrobe({
      findings: { canonical_front: { eyewear_detected: 'uncertain' } },
    })
    await expect(tryOn(session, { itemIds: [await add('eyewear')] })).rejects.toMatchObject(
      refusedWith('EYEWEAR_TRY_ON_NOT_READY'),
    )
  })
})
