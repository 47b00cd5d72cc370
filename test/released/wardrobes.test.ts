import { join } from 'node:path'
import Database from 'libsql'
import { expect, it } from 'vitest'
import { exportLook } from '../../src/wardrobe/export-looks'
import { deleteLook, readLook, renameLook } from '../../src/wardrobe/looks'
import { regenerate } from '../../src/wardrobe/loop/try-on'
import { profileContents } from '../../src/wardrobe/profiles'
import { realServices } from '../../src/wardrobe/session'
import { ID_FIELDS } from '../../src/wardrobe/store/schema'
import { DATABASE_FILE, Store } from '../../src/wardrobe/store/store'
import { releasedFiles } from '../helpers/released'
import { tempFolder } from '../helpers/temp-folder'

const folderOf = (version) => join(releasedFiles(version).unpack('user', tempFolder()), 'wardrobe')

it.each(['0.1.0', '0.2.0'])(
  'migrates the wardrobe of %s with every row as it was, and can delete its look',
  async (version) => {
    const folder = folderOf(version)
    const database = new Database(join(folder, DATABASE_FILE))
    const query = (sql) => database.prepare(sql).raw().all()
    const rows = () => [
      ...['profiles', 'marks', ...Object.keys(ID_FIELDS)].map((table) => query(`SELECT * FROM ${table}`)),
      query('SELECT profile_id, hash, hex(bytes) FROM files'),
    ]
    const before = rows()
    expect(query('PRAGMA user_version')).toEqual([[1]])
    const session = { store: new Store(folder) }
    expect([query('PRAGMA user_version'), rows()]).toEqual([[[2]], before])
    for (const table of ['outfit_revisions', 'verification_runs', 'render_manifests'])
      expect(() => database.exec(`DELETE FROM ${table}`)).toThrow('immutable')

    const { views } = renameLook(session, { profile: 'Ana', name: 'Old' })
    expect(await exportLook(session, { profile: 'Ana', id: 'Old', folder: tempFolder() })).toHaveLength(views.length)
    deleteLook(session, { profile: 'Ana', id: 'Old' })
    expect(query('SELECT id FROM outfit_revisions UNION SELECT id FROM render_manifests')).toEqual([])
  },
)

it('redraws a look of 0.2.0 whose garment a later export replaced', async () => {
  const store = new Store(folderOf('0.2.0'))
  const session = { store, services: realServices() }
  const [item] = store.all('wardrobe_items', store.profile('Ana'))
  // 0.2.0 removed the item, and added another from the same garment and slot.
  store.put('wardrobe_items', { ...item, source_store: 'skirt/Legs', status: 'removed' })
  store.put('wardrobe_items', { ...item, source_store: 'skirt/Legs', item_id: 'item_newer' })
  const { outdated, views } = readLook(session, {})
  expect([outdated, profileContents(session, {}).removedItems]).toEqual([[item.name], []])
  const [{ outfit, attempts }] = (await regenerate(session, { id: views[0].outfit.outfit_id })).views
  expect([outfit.error, outfit.wardrobe_item_ids, attempts.length]).toEqual([null, ['item_newer'], 2])
  // The other views still show the old item.
  expect(readLook(session, {}).itemIds).toEqual(['item_newer'])
})
