import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { beforeEach, expect, it, vi } from 'vitest'
import { createVariant } from '../../../src/engine/project/workspace/config-files'
import { allOrNone } from '../../../src/engine/project/workspace/file-changes'
import { listKept } from '../../../src/engine/project/workspace/kept'
import { listTrash } from '../../../src/engine/project/workspace/trash'
import { keepDraft, keepWaivers, readDocument, saveDraft } from '../../../src/engine/services/config-editor/documents'
import * as files from '../../../src/engine/services/config-editor/garment-files'
import { previewDraft } from '../../../src/engine/services/config-editor/preview'
import { inputFindings } from '../../../src/engine/services/preview/input-findings'
import { formatPath } from '../../../src/shared/config/json'
import { skirtConfig, workspaceWith } from '../../helpers/config-workspace'
import { fixtureWorkspace } from '../../helpers/fixture-files'
import { tempFolder } from '../../helpers/temp-folder'

beforeEach(() => void vi.stubEnv('GARMENT_USER_DATA', tempFolder()))

const WAIVERS = [{ gate: 'g5', fault: 'It pokes.', reason: 'Only worn standing.' }]
const OWN_FILES = ['work/skirt/a', 'drapes/skirt/a', 'edits/skirt/a', 'signoffs/skirt.json']
const skirt = { ...skirtConfig, export: { set: 'Skirt', out_dir: 'out' } }

function studio(more = {}) {
  const at = workspaceWith({
    'configs/skirt.json': skirt,
    ...Object.fromEntries(OWN_FILES.map((f) => [f, f])),
    ...more,
  })
  return { at, ref: { configPath: at('configs/skirt.json'), workspace: at() } }
}

async function draftOf(path, change) {
  const { saved } = await readDocument(path)
  const text = JSON.stringify({ ...JSON.parse(saved.text), ...change })
  const draft = { text, baseHash: saved.hash, baseText: saved.text, past: [saved.text] }
  await keepDraft(path, draft)
  return draft
}

it('trashes all that is under a name, and restores it with its draft and waivers', async () => {
  const { at, ref } = studio()
  await draftOf(ref.configPath, { bake: true })
  await keepWaivers(ref.configPath, WAIVERS)
  const id = await files.trashGarment(ref)
  expect(OWN_FILES.filter((file) => existsSync(at(file)))).toEqual([])
  writeFileSync(at('configs/other.json'), JSON.stringify(skirt))
  expect(await listKept(at())).toEqual([])
  await expect(files.restoreGarment(at(), id)).rejects.toThrow('Another garment has the name')
  rmSync(at('configs/other.json'))
  await files.restoreGarment(at(), id)
  expect(OWN_FILES.map((file) => readFileSync(at(file), 'utf8'))).toEqual(OWN_FILES)
  expect(await listKept(at())).toEqual([{ configPath: ref.configPath, isUnsaved: true, waivers: WAIVERS }])
  expect(listTrash(at())).toEqual([])
})

it('leaves results that another config shares, and trashes a config that does not parse', async () => {
  const { at } = studio({ 'configs/torn.json': '{ "name": "skirt", ' })
  const id = await files.trashGarment({ configPath: at('configs/torn.json'), workspace: at() })
  expect(OWN_FILES.filter((file) => existsSync(at(file)))).toEqual(OWN_FILES)
  expect(await files.restoreGarment(at(), id)).toBe(at('configs/torn.json'))
})

it('restores nothing from a manifest that leads out of the workspace', async () => {
  const manifest = { version: 1, name: 'x', at: new Date().toISOString(), sharesName: false, paths: ['../../../.git'] }
  const { at } = studio({ '.trash/x/trashed.json': manifest })
  await expect(files.restoreGarment(at(), 'x')).rejects.toThrow('no longer in the trash')
})

it('follows a config that was renamed outside, name and all, but gives no draft to another garment', async () => {
  const { at, ref } = studio()
  await keepWaivers(ref.configPath, WAIVERS)
  rmSync(ref.configPath)
  writeFileSync(at('configs/cape.json'), JSON.stringify({ ...skirt, export: { set: 'Cape', out_dir: 'out' } }))
  expect(await listKept(at())).toEqual([])
  writeFileSync(at('configs/kilt.json'), JSON.stringify({ ...skirt, name: 'kilt', bake: true }))
  expect(await listKept(at())).toEqual([{ configPath: at('configs/kilt.json'), isUnsaved: false, waivers: WAIVERS }])
  renameSync(at('configs/kilt.json'), at('configs/Kilt.json'))
  expect(await listKept(at())).toMatchObject([{ configPath: at('configs/Kilt.json') }])
})

it('gives the draft of a config that was deleted outside to neither its twin nor a new one of its name', async () => {
  const variant = { extends: 'skirt.json' }
  const { at, ref } = studio({ 'configs/a.json': variant, 'configs/b.json': variant })
  await setTimeout(20)
  await draftOf(at('configs/a.json'), { bake: true })
  rmSync(at('configs/a.json'))
  expect(await listKept(at())).toEqual([])
  await createVariant({ ...ref, name: 'a' })
  expect(await listKept(at())).toEqual([])
})

it("holds a typed name to a rename's checks, and takes the results along", async () => {
  const { at, ref } = studio({ 'configs/cape.json': {}, 'work/old/a': '' })
  await expect(saveDraft(ref.configPath, await draftOf(ref.configPath, { name: 'Cape' }))).rejects.toThrow(
    'already has',
  )
  await expect(saveDraft(ref.configPath, await draftOf(ref.configPath, { name: 'old' }))).rejects.toThrow('Results')
  await saveDraft(ref.configPath, await draftOf(ref.configPath, { name: 'kilt' }))
  expect(OWN_FILES.filter((file) => existsSync(at(file.replace('skirt', 'kilt'))))).toEqual(OWN_FILES)
})

it("keeps the waivers and history of a garment that is renamed to its file's own name", async () => {
  const { at, ref } = studio()
  await saveDraft(ref.configPath, await draftOf(ref.configPath, { name: 'kilt' }))
  await keepWaivers(ref.configPath, WAIVERS)
  expect(await files.renameGarment({ ...ref, name: 'skirt' })).toBe(ref.configPath)
  expect(await listKept(at())).toMatchObject([{ waivers: WAIVERS }])
  expect((await readDocument(ref.configPath)).draft.past).toHaveLength(1)
})

it('undoes the other changes when one cannot be undone', async () => {
  const [done, refused] = [async () => {}, (why) => () => Promise.reject(new Error(why))]
  const first = { apply: done, undo: vi.fn(done) }
  const changes = [first, { apply: done, undo: refused('stuck') }, { apply: refused('locked'), undo: done }]
  await expect(allOrNone(changes)).rejects.toThrow('stuck')
  expect(first.undo).toHaveBeenCalledOnce()
})

it('renames a part in grandchildren and drafts, and a parent in a draft that has just named it', async () => {
  const { at, ref } = studio({
    'configs/child.json': { extends: 'skirt.json', parts: { Belt: {} } },
    'configs/grand.json': { extends: 'child.json', parts: { Skirt: null } },
    'configs/cape.json': { parts: { Skirt: {} } },
  })
  const drafted = async (name) => JSON.parse((await readDocument(at(`configs/${name}.json`))).draft.text)
  const saved = (name) => JSON.parse(readFileSync(at(`configs/${name}.json`), 'utf8'))
  await draftOf(at('configs/child.json'), { parts: { Skirt: { tris: 9 } } })
  await draftOf(at('configs/cape.json'), { wear_over: ['skirt.json'] })
  await expect(files.renamePart({ ...ref, part: 'Skirt', name: 'Belt' })).rejects.toThrow('child.json has a part')
  await files.renamePart({ ...ref, part: 'Skirt', name: 'Kilt' })
  await files.renameGarment({ ...ref, name: 'kilt' })
  expect(['kilt', 'grand', 'cape'].map((name) => saved(name).parts)).toEqual([
    { Kilt: {} },
    { Kilt: null },
    { Skirt: {} },
  ])
  expect(await drafted('child')).toEqual({ extends: 'kilt.json', parts: { Kilt: { tris: 9 } } })
  expect((await drafted('cape')).wear_over).toEqual(['kilt.json'])
})

it('has children follow a part that is renamed in the text, but not one that gives way to other cloth', async () => {
  const { at, ref } = studio({ 'configs/child.json': { extends: 'skirt.json', parts: { Skirt: { tris: 9 } } } })
  async function childAfter(parts) {
    await saveDraft(ref.configPath, await draftOf(ref.configPath, { parts }))
    return JSON.parse(readFileSync(at('configs/child.json'), 'utf8')).parts
  }
  expect(await childAfter({ Kilt: { tris: 50 } })).toEqual({ Kilt: { tris: 9 } })
  expect(await childAfter({ Belt: { islands: [1] } })).toEqual({ Kilt: { tris: 9 } })
})

it('names the key of each missing file, unknown bone and absent island', async () => {
  const { configPath } = await fixtureWorkspace()
  const parts = {
    Skirt: { islands: [7], weights: 'rigid:Hipz', exclude_bones: ['Tail'], texture: 'gone.png' },
    'Belt.2': { groups: ['Buckle'] },
  }
  const config = { ...JSON.parse(readFileSync(configPath, 'utf8')), parts, character: { bones: { head: 'Skull' } } }
  const request = { configPath, text: JSON.stringify(config) }
  const findings = [...(await previewDraft(request)).findings, ...(await inputFindings(request))]
  expect(Object.fromEntries(findings.map(({ path, message }) => [formatPath(path), message]))).toEqual({
    'parts.Skirt.texture': 'There is no file at gone.png.',
    'character.bones.head': 'The body has no bone Skull.',
    'parts.Skirt.exclude_bones': 'The body has no bone Tail.',
    'parts.Skirt.weights': 'The body has no bone Hipz.',
    'parts.Skirt.islands': "There is no island 7: the source's last is 0.",
    'parts.Belt.2.groups': 'No group or material matches "Buckle".',
  })
})
