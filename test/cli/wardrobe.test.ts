import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import fc from 'fast-check'
import Database from 'libsql'
import { beforeAll, describe, expect, it } from 'vitest'
import { readImage } from '../../src/engine/io/image/read-image'
import { packageRoot } from '../../src/engine/package-paths'
import { updateItem } from '../../src/wardrobe/items'
import { regenerate, tryOn } from '../../src/wardrobe/loop/try-on'
import { loadMask, loadPicture } from '../../src/wardrobe/pictures'
import { createPhotoProfile } from '../../src/wardrobe/profiles'
import { DATABASE_FILE, Store } from '../../src/wardrobe/store/store'
import { runCli } from '../helpers/cli'
import { KILL_TIMEOUT_MS, killMoments } from '../helpers/kill'
import { dataPath, hasSharedData } from '../helpers/shared-data'
import { tempFolder } from '../helpers/temp-folder'
import { scriptedWardrobe } from '../helpers/wardrobe'

/** Kills the process just before its Nth write to the database. */
const KILLER = `
const { prototype } = require(${JSON.stringify(join(packageRoot, 'node_modules', 'libsql'))})
const { exec, prepare } = prototype
let left = Number(process.env.WRITES_LEFT)
const count = (sql) => /^(INSERT|COMMIT)/.test(sql) && left-- === 0 && process.kill(process.pid, 'SIGKILL')
prototype.exec = function (sql) {
  count(sql)
  return exec.call(this, sql)
}
prototype.prepare = function (sql) {
  const statement = prepare.call(this, sql)
  const run = statement.run.bind(statement)
  return Object.assign(statement, { run: (values) => count(sql) || run(values) })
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
    expect(store.all('wardrobe_items', profile).map(({ colors, qc }) => [colors[0], qc.state])).toEqual(
      ['white', 'blue', 'red'].map((color) => [color, 'light-pass']),
    )
    const base = await loadPicture(store, profile, profile.canonical_mockup_ref)
    const mask = await loadMask(store, profile, result.render_manifests[0].approved_edit_mask_refs[0])
    const { data } = await readImage(result.images[0])
    const changed = (inside) =>
      mask.data.filter((value, pixel) => value > 0 === inside && data[pixel * 4] !== base.data[pixel * 4]).length
    expect([changed(false), changed(true) > 50_000]).toEqual([0, true])
  })

  it('names, compares, restores and deletes looks, and puts a removed item back', async () => {
    const source = await scriptedWardrobe()
    const itemIds = [await source.add('top', { name: 'Tee' })]
    const { look_id: first, views } = await tryOn(source.session, { itemIds })
    await regenerate(source.session, {})
    const { look_id: second } = await tryOn(source.session, { itemIds })
    const run = async (...args) =>
      JSON.parse(
        (await runCli(['wardrobe', ...args, '--store', source.folder, '--json'], { cwd: source.folder })).stdout,
      )
    await run('look', 'rename', first, 'Friday')
    const { images } = await run(
      'look',
      'restore',
      views[0].outfit.current_revision_id,
      '--out',
      'out',
      '--all-revisions',
    )
    const compared = await run('look', 'compare', 'Friday', second, '--out', 'out')
    expect([...images, ...compared.images].map((path) => basename(path))).toEqual([
      'Ana_Friday_front_r1.png',
      'Ana_Friday_front_r2.png',
      'Ana_Friday-vs-Tee_front_collage.png',
    ])
    expect(await run('look', 'delete', 'Friday')).toEqual({ deleted_look_id: first })
    updateItem(source.session, { itemId: 'Tee', status: 'removed' })
    expect((await run('item', 'restore', 'Tee')).wardrobe_item.status).toBe('approved')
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
