import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import Database from 'libsql'
import { beforeAll, describe, expect, it } from 'vitest'
import { readImage } from '../../src/engine/io/image/read-image'
import { packageRoot } from '../../src/engine/package-paths'
import { loadMask, loadPicture } from '../../src/wardrobe/pictures'
import { createPhotoProfile } from '../../src/wardrobe/profiles'
import { DATABASE_FILE, Store } from '../../src/wardrobe/store/store'
import { runCli } from '../helpers/cli'
import { KILL_TIMEOUT_MS, killMoments } from '../helpers/kill'
import { dataPath, hasSharedData } from '../helpers/shared-data'
import { tempFolder } from '../helpers/temp-folder'

/** Kills the process just before its Nth write to the database. */
const KILLER = `
const { prototype } = require(${JSON.stringify(join(packageRoot, 'node_modules', 'libsql'))})
let left = Number(process.env.WRITES_LEFT)
for (const name of ['exec', 'prepare']) {
  const original = prototype[name]
  prototype[name] = function (sql) {
    if (/^(INSERT|COMMIT)/.test(sql) && left-- === 0) process.kill(process.pid, 'SIGKILL')
    return original.call(this, sql)
  }
}`

describe('garment wardrobe', () => {
  const folder = tempFolder()
  async function wardrobe(args, env = {}) {
    const { stdout, ...rest } = await runCli(['wardrobe', ...args, '--store', folder, '--json'], {
      cwd: folder,
      env: { GARMENT_USER_DATA: folder, ...env },
    })
    return { ...rest, ...(stdout && JSON.parse(stdout)) }
  }
  beforeAll(async () => {
    expect((await wardrobe(['sample'])).fashion_profile).toMatchObject({
      display_name: 'Mannequin',
      next_action_stage: 'create_outfit',
    })
  })

  it('writes three verified views whose protected pixels are those of the reference', async () => {
    const result = await wardrobe(['try-on', '--item', 'tartan skirt', '--replace', 'Shirts', '--out', 'views'])
    expect([result.code, result.outfits.map((one) => one.generation_view)]).toEqual([0, ['front', 'side', 'back']])
    expect(readdirSync(join(folder, 'views'))).toHaveLength(3)
    const store = new Store(folder)
    const profile = store.profile()
    const base = await loadPicture(store, profile, profile.canonical_mockup_ref)
    const mask = await loadMask(store, profile, result.render_manifests[0].approved_edit_mask_refs[0])
    const { data } = await readImage(result.images[0])
    const changed = (inside) =>
      mask.data.filter((value, pixel) => value > 0 === inside && data[pixel * 4] !== base.data[pixel * 4]).length
    expect([changed(false), changed(true) > 50_000]).toEqual([0, true])
  })

  it('refuses with a code, and writes nothing', async () => {
    const refusal = async (...args) => {
      const { code, problem } = await wardrobe(['try-on', ...args, '--out', 'none'])
      return [code, problem.code]
    }
    expect(await refusal('--replace', 'shoes')).toEqual([3, 'WARDROBE_CATEGORY_MISSING'])
    expect(await refusal('--editor', 'photo')).toEqual([3, 'OUTFIT_LOCAL_EDIT_UNAVAILABLE'])
    expect((await wardrobe(['editor', 'set', 'comfyui', '--base-url', 'http://one.invalid', '--agree'])).agreed).toBe(
      true,
    )
    expect((await wardrobe(['editor', 'set', 'comfyui', '--base-url', 'http://two.invalid'])).agreed).toBe(false)
    expect(existsSync(join(folder, 'none'))).toBe(false)
  })

  it.skipIf(!hasSharedData)('holds back a face that seems to wear glasses, and turns it away on a word', async () => {
    const other = ['--user', 'other']
    const store = new Store(folder, 'other')
    await createPhotoProfile({ store }, { name: 'Me' })
    store.close()
    const photo = dataPath('photos', 'face-h-glasses.jpg')
    const outcome = ({ code, error, image_references: [one] }) => [code, error.code, one.role, one.quality_status]
    const added = await wardrobe(['reference', 'add', photo, '--role', 'face1', ...other])
    expect(outcome(added)).toEqual([3, 'REFERENCE_REJECTED_EYEWEAR', 'supplemental', 'supplemental_only'])
    const rejected = await wardrobe(['reference', 'reject', added.image_references[0].reference_id, ...other])
    expect(outcome(rejected)).toEqual([3, 'REFERENCE_REJECTED_EYEWEAR', 'supplemental', 'replace'])
  })

  it('leaves nothing half-accepted when it is killed', { timeout: KILL_TIMEOUT_MS }, async () => {
    const killer = join(folder, 'killer.cjs')
    writeFileSync(killer, KILLER)
    for (const writes of killMoments(fc.nat(12))) {
      const env = { NODE_OPTIONS: `--require ${JSON.stringify(killer)}`, WRITES_LEFT: String(writes) }
      expect((await wardrobe(['try-on', '--item', 'Jeans', '--view', 'front', '--out', 'killed'], env)).code).not.toBe(
        0,
      )
      const store = new Store(folder)
      const profile = store.profile()
      const revisions = store.all('outfit_revisions', profile)
      const ids = (records, field) => records.map((record) => record[field]).filter(Boolean)
      expect(ids(store.all('verification_runs', profile), 'candidate_revision_id')).toEqual(
        ids(revisions, 'revision_id'),
      )
      expect(ids(store.all('outfits', profile), 'current_revision_id')).toEqual(ids(revisions, 'revision_id'))
      for (const { image_ref } of revisions) expect(store.file(profile, image_ref).length).toBeGreaterThan(0)
    }
    expect(new Database(join(folder, DATABASE_FILE)).prepare('PRAGMA integrity_check').raw().all()).toEqual([['ok']])
    expect(existsSync(join(folder, 'killed'))).toBe(false)
  })

  it('poses the character on new references, where the skirt lies over the jeans', async () => {
    const before = (await wardrobe(['profile', 'show'])).fashion_profile
    const { fashion_profile: after } = await wardrobe(['profile', 'update', '--pose', 'leg_forward_60_l'])
    expect(after.canonical_mockup_ref).not.toBe(before.canonical_mockup_ref)
    const { outfits } = await wardrobe([
      'try-on',
      '--item',
      'Jeans',
      '--item',
      'Tartan skirt',
      '--view',
      'side',
      '--out',
      'posed',
    ])
    expect(outfits).toMatchObject([
      {
        pose_lock_reference_id: after.pose_lock_reference_ids_by_view.side,
        notes: [],
      },
    ])
  })
})
