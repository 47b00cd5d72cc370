/**
 * What version 0.2.0 stored must open whole, and its sign-offs must hold. `0.2.0.json.br` has a workspace of four
 * signed-off garments (`skirt`; `waived`; `wrap`, from a pattern; `painted`, whose hem was weighted in Blender 3.4) and a
 * user's folder with one try-on. The files are as that version wrote them, less the workspace's pictures and HTML
 * reports, and with absolute paths that start with `/the/`. Never write them again.
 */
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { readBody } from '../../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../../src/engine/io/gltf/read-skinned'
import { readImage } from '../../src/engine/io/image/read-image'
import { trustedFolders } from '../../src/engine/io/trust/trusted-folders'
import { listRuns, readRun } from '../../src/engine/pipeline/runner/history'
import { runGarment } from '../../src/engine/pipeline/runner/run'
import { restoreSignedOff } from '../../src/engine/pipeline/signoff/restore'
import { garmentStatus } from '../../src/engine/pipeline/status/garment-status'
import { resolveConfig } from '../../src/engine/project/config/resolve'
import { settingsStore } from '../../src/engine/project/settings/settings'
import { backupBytes, listBackups } from '../../src/engine/project/work/backups'
import { sourceOf } from '../../src/engine/project/work/published'
import { WorkFolder } from '../../src/engine/project/work/work-folder'
import { visibleStages } from '../../src/engine/services/preview/stages'
import { thumbnailOf } from '../../src/engine/services/preview/thumbnail'
import { merge } from '../../src/shared/config/json'
import { readLook } from '../../src/wardrobe/looks'
import { shownImage } from '../../src/wardrobe/pictures'
import { Store } from '../../src/wardrobe/store/store'
import { BLENDERS } from '../helpers/blender'
import { releasedFiles } from '../helpers/released'
import { tempFolder } from '../helpers/temp-folder'

const { bytes, stored, unpack } = releasedFiles('0.2.0')
const GARMENTS = ['skirt', 'waived', 'wrap', 'painted']

function open(root = unpack('workspace', tempFolder())) {
  const ref = (name) => ({ configPath: join(root, 'configs', `${name}.json`) })
  return {
    ref,
    path: (name) => join(root, name),
    status: (name) => garmentStatus(ref(name)),
    migrate: async (name) => WorkFolder.open(await resolveConfig(ref(name)), {}, async () => {}),
    run: (name, request = {}) =>
      runGarment({ ...ref(name), ...request }, { emit() {}, signal: new AbortController().signal }),
    configure(name, change) {
      const { configPath } = ref(name)
      writeFileSync(configPath, JSON.stringify(merge(JSON.parse(readFileSync(configPath, 'utf8')), change)))
    },
    /** A checkout without `work/`, in which git has given the meshes Windows line endings. */
    clone() {
      const copy = tempFolder()
      cpSync(root, copy, { recursive: true, filter: (path) => relative(root, path) !== 'work' })
      for (const name of ['garments/skirt.obj', 'drapes/wrap/wrap_v001.obj'].map((name) => join(copy, name)))
        if (existsSync(name)) writeFileSync(name, readFileSync(name, 'utf8').replaceAll('\n', '\r\n'))
      return open(copy)
    },
  }
}

let userFolder: string
beforeEach(() => {
  userFolder = tempFolder()
  vi.stubEnv('GARMENT_USER_DATA', userFolder)
})

it.each(GARMENTS)('holds the sign-off of %s as it is, once migrated, and in a fresh clone', async (name) => {
  const workspace = open()
  const signedOff = { state: 'signed-off', signoff: { by: 'Sample', voidReasons: [] } }
  expect(await workspace.status(name)).toMatchObject(signedOff)
  await workspace.migrate(name)
  expect(await workspace.status(name)).toMatchObject(signedOff)
  expect(await workspace.clone().status(name)).toMatchObject(signedOff)
})

it('gives a garment without a sign-off a status, although its records do not say what its steps read', async () => {
  const workspace = open()
  rmSync(workspace.path('signoffs/skirt.json'))
  expect(await workspace.status('skirt')).toMatchObject({
    state: 'stale',
    changes: [{ text: 'Garment Studio was updated' }],
  })
})

it('keeps a waiver, the run history and the backups', async () => {
  const workspace = open()
  expect((await workspace.status('waived')).signoff.waivers).toMatchObject([
    { gate: 'budget', reason: 'It is seen only from afar' },
  ])
  const workDir = workspace.path('work/skirt')
  const runs = listRuns(workDir).map(({ id }) => readRun(workDir, id))
  expect(runs.map(({ summary, reports }) => [summary.qc.mode, reports.length])).toEqual([
    ['light', 3],
    ['deep', 3],
  ])
  const replaced = listBackups(workDir).find(({ reason }) => reason === 'replaced')
  expect(Buffer.from(await backupBytes(replaced)).toString()).toBe('an older export\n')
  writeFileSync(workspace.path('out/Female_Test_Legs.glb'), 'spoilt')
  await restoreSignedOff(workspace.ref('skirt'))
  expect(readFileSync(workspace.path('out/Female_Test_Legs.glb'))).toEqual(bytes('workspace/out/Female_Test_Legs.glb'))
})

it('shows a garment without its old checkpoints, and makes them again', async () => {
  const workspace = open()
  const resolution = await resolveConfig(workspace.ref('wrap'))
  const shown = () => visibleStages(resolution).map(({ stage }) => stage)
  expect(shown()).not.toContain('fit')
  expect((await thumbnailOf(resolution)).length).toBeGreaterThan(0)
  expect((await workspace.run('wrap', { from: 'fit' })).problem.message).toContain('Garment Studio was updated')
  expect((await workspace.run('wrap', { from: 'census', to: 'prepare' })).problem).toBeUndefined()
  expect(shown()).toContain('prepare')
})

describe('drapes', () => {
  it('move to drapes/<name>, where a clone finds them', async () => {
    const workspace = open()
    await workspace.migrate('wrap')
    expect(existsSync(workspace.path('work/wrap/published'))).toBe(false)
    expect(readFileSync(workspace.path('drapes/wrap/wrap_v001.obj'))).toEqual(
      bytes('workspace/work/wrap/published/wrap_v001.obj'),
    )
    const clone = workspace.clone()
    expect(sourceOf(await resolveConfig(clone.ref('wrap')))).toBe(clone.path('drapes/wrap/wrap_v001.obj'))
  })

  it('replace no other drape of the same number', async () => {
    const workspace = open()
    mkdirSync(workspace.path('drapes/wrap'), { recursive: true })
    writeFileSync(workspace.path('drapes/wrap/wrap_v001.obj'), "a colleague's")
    await workspace.migrate('wrap')
    expect(readFileSync(workspace.path('drapes/wrap/wrap_v001.obj'), 'utf8')).toBe("a colleague's")
    expect(sourceOf(await resolveConfig(workspace.ref('wrap')))).toBe(
      workspace.path('work/wrap/published/wrap_v001.obj'),
    )
    expect((await workspace.status('wrap')).state).toBe('signed-off')
  })
})

describe('hand edits', () => {
  it.each([
    ['before', 'what they were made from is not known'],
    ['after', 'parts.Skirt.offset_mm changed from 4 to 8'],
  ])('are not laid over a config that changed %s the migration', async (when, cause) => {
    const workspace = open()
    if (when === 'after') await workspace.migrate('painted')
    workspace.configure('painted', { parts: { Skirt: { offset_mm: 8 } } })
    expect((await workspace.run('painted')).problem.message).toContain(cause)
    expect(readFileSync(workspace.path('edits/painted/50_skin.blend'))).toEqual(
      bytes('workspace/work/painted/50_skin.blend'),
    )
  })

  it.each(BLENDERS.slice(0, 1))('reach the GLB that a clone exports', async ({ blender }) => {
    const workspace = open()
    await workspace.migrate('painted')
    const clone = workspace.clone()
    expect((await clone.run('painted', { blender })).problem).toBeUndefined()
    const body = await readBody(clone.path('bodies/body.glb'))
    const [{ mesh, skin }] = (await readSkinnedGarment(clone.path('work/painted/export/Female_Painted_Legs.glb'), body))
      .parts
    const hem = [...Array(mesh.positions.length / 3).keys()].filter((vertex) => mesh.positions[vertex * 3 + 2] < 0.6)
    const weights = hem.map((vertex) => [body.rig.names[skin.joints[vertex * 4]], skin.weights[vertex * 4]])
    expect(weights).toEqual(Array(24).fill(['ThighL', 1]))
  })
})

it("reads the user's settings", async () => {
  unpack('user', userFolder)
  expect(await settingsStore.read()).toMatchObject(stored('user/settings.json'))
  expect(await trustedFolders.read()).toMatchObject(stored('user/trusted-folders.json'))
})

it('opens the wardrobe, with its three verified views', async () => {
  const session = { store: new Store(join(unpack('user', userFolder), 'wardrobe')) }
  expect(session.store.all('wardrobe_items', session.store.profile('Ana'))).toMatchObject([{ name: 'Plain skirt' }])
  const { views } = readLook(session, {})
  expect(views.map(({ attempts }) => attempts.at(-1).verification_run.verdict)).toEqual(['pass', 'pass', 'pass'])
  const png = await shownImage(session, { kind: 'revision', id: views[0].outfit.current_revision_id })
  expect((await readImage(png)).width).toBeGreaterThan(100)
})
