import { readFileSync, rmSync } from 'node:fs'
import { expect, it } from 'vitest'
import { resolveConfig } from '../../../../src/engine/project/config/resolve'
import { listBackups } from '../../../../src/engine/project/work/backups'
import { discardEdit, handEditOf, noteUnedited, syncEdit } from '../../../../src/engine/project/work/hand-edits'
import { renameConfig } from '../../../../src/engine/project/workspace/config-files'
import { toyWorkspace } from '../../../helpers/toy-pipeline'

const [WORKING, KEPT] = ['work/toy/50_skin.blend', 'edits/toy/50_skin.blend']
const lineage = { skin: { settings: { '/skin/repair': true }, files: {} } }

async function edited() {
  const toy = toyWorkspace()
  const place = await resolveConfig({ configPath: toy.configPath })
  const sync = () => syncEdit(place, 'skin', () => {})
  toy.write(WORKING, 'as the stage made it')
  await noteUnedited(toy.workDir, 'skin', { file: '50_skin.blend', madeBy: 'builtin', lineage })
  expect([await sync(), toy.exists('edits')]).toEqual([undefined, false])
  toy.write(WORKING, 'mine')
  await sync()
  const backups = () => listBackups(toy.workDir).map(({ copy }) => readFileSync(copy, 'utf8'))
  return { ...toy, place, sync, backups }
}

it('keeps each save in edits/, and brings it back after work/ is deleted', async () => {
  const toy = await edited()
  toy.write(WORKING, 'mine, saved again')
  await toy.sync()
  expect([toy.read(KEPT), toy.backups()]).toEqual(['mine, saved again', []])
  rmSync(toy.workDir, { recursive: true })
  expect((await handEditOf(toy.place, 'skin')).path).toBe(toy.path(KEPT))
  expect(await toy.sync()).toMatchObject({ lineage })
  expect(toy.read(WORKING)).toBe('mine, saved again')
})

it("takes a colleague's edits from version control", async () => {
  const toy = await edited()
  toy.write(KEPT, 'theirs')
  await toy.sync()
  expect([toy.read(WORKING), toy.read(KEPT), toy.backups()]).toEqual(['theirs', 'theirs', ['mine']])
})

it("loses neither when a save meets a colleague's edits", async () => {
  const toy = await edited()
  toy.write(KEPT, 'theirs')
  toy.write(WORKING, 'mine, saved again')
  await toy.sync()
  expect([toy.read(KEPT), toy.backups()]).toEqual(['mine, saved again', ['theirs']])
})

it.each([
  ['deleted', (toy) => rmSync(toy.path('edits'), { recursive: true })],
  ['discarded', async (toy) => discardEdit(toy.place, 'skin', await toy.sync())],
])('stops using edits that were %s, until their copy is restored', async (_, remove) => {
  const toy = await edited()
  await remove(toy)
  expect([await handEditOf(toy.place, 'skin'), await toy.sync()]).toEqual([undefined, undefined])
  expect([toy.exists(WORKING), toy.backups()]).toEqual([false, ['mine']])
  toy.write(WORKING, 'mine')
  expect(await toy.sync()).toMatchObject({ lineage })
  expect(toy.read(KEPT)).toBe('mine')
})

it('follows a garment that is renamed, as its drapes do', async () => {
  const toy = await edited()
  toy.write('drapes/toy/toy_v001.obj', 'a drape')
  await renameConfig({ configPath: toy.configPath, name: 'kilt' })
  expect([toy.read('edits/kilt/50_skin.blend'), toy.read('drapes/kilt/toy_v001.obj')]).toEqual(['mine', 'a drape'])
  expect([toy.exists('edits/toy'), toy.exists('drapes/toy')]).toEqual([false, false])
})

it('refuses the lineage of a newer version, untouched', async () => {
  const toy = await edited()
  toy.write('edits/toy/skin.json', '{"version": 2}')
  toy.write(WORKING, 'mine, saved again')
  await expect(toy.sync()).rejects.toThrow('newer')
  expect([toy.read('edits/toy/skin.json'), toy.read(KEPT)]).toEqual(['{"version": 2}', 'mine'])
})
