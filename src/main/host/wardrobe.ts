import { join } from 'node:path'
import { namesIn } from '../../engine/io/files/atomic'
import { isSampleWorkspace } from '../../engine/services/sample/write-sample'
import { type EditorStatus, wardrobeApi } from '../../shared/api/wardrobe'
import { InputError } from '../../shared/errors'
import type { ProviderSettings } from '../../shared/wardrobe/providers'
import type { Look, TryOnProgress } from '../../shared/wardrobe/requests'
import {
  type EditorAccess,
  keyFromEnvironment,
  readEditorSetup,
  recipientOf,
  saveEditorSetup,
} from '../../wardrobe/providers'
import type { CallOptions, RemoteService } from '../../worker/engine-worker'
import { wardrobeOn } from '../../worker/wardrobe-client'
import { type Host, serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'

/** Lists and pictures have a thread of their own, so that a try-on does not hold them up. */
const workers = { quick: hostWorker('wardrobe'), slow: hostWorker('wardrobe') }

type Wardrobe = RemoteService<'wardrobe'>

const secretName = (provider: ProviderSettings): string => `image-editor ${recipientOf(provider)}`

async function editorStatus(host: Host): Promise<EditorStatus> {
  const setup = await readEditorSetup()
  const { provider } = setup
  const isSaved = provider && (await host.secrets.get(secretName(provider)))
  const key = isSaved ? 'saved' : provider && keyFromEnvironment(provider) ? 'environment' : undefined
  return { ...setup, key, keysPersist: host.secrets.arePersistent }
}

async function editorAccess(host: Host): Promise<EditorAccess> {
  const { provider, agreed } = await readEditorSetup()
  if (!provider || !agreed) return {}
  return {
    apiKey: await host.secrets.get(secretName(provider)),
    systemProxy: await host.platform.resolveProxy?.(provider.baseUrl),
  }
}

export default serve(wardrobeApi, (host) => {
  const quick = (): Wardrobe => wardrobeOn(workers.quick(host))
  const slow = (access?: EditorAccess): Wardrobe => wardrobeOn(workers.slow(host), access)
  let dressing = new AbortController()
  let checked: { result: string; png: Uint8Array } | undefined
  let firstSample: Promise<unknown> | undefined

  /** The latest request that draws a look. A page that was reloaded picks it up from here. */
  let latest: { steps: TryOnProgress[]; answer: Promise<Look | undefined>; isOver: boolean } | undefined

  function dress(
    job: (wardrobe: Wardrobe, options: CallOptions<TryOnProgress>) => Promise<Look>,
  ): Promise<Look | undefined> {
    const { signal } = dressing
    const steps: TryOnProgress[] = []
    function emit(step: TryOnProgress): void {
      steps.push(step)
      host.send(wardrobeApi, 'progress', step)
    }
    const answer = editorAccess(host)
      .then((access) => job(slow(access), { emit, signal }))
      .catch((error) => (signal.aborted ? undefined : Promise.reject(error)))
      .finally(() => (request.isOver = true))
    const request = { steps, answer, isOver: false }
    latest = request
    return answer
  }

  function packs(): string[] {
    const folder = join(host.workspace, 'anim')
    return namesIn(folder)
      .filter((name) => /\.glb$/i.test(name))
      .map((name) => join(folder, name))
  }

  const addSample = (): Promise<unknown> =>
    slow().addSample({ pack: isSampleWorkspace(host.workspace) ? packs()[0] : undefined })

  async function addSampleOnce(): Promise<void> {
    if (!isSampleWorkspace(host.workspace) || (await quick().overview({})).hadSample) return
    firstSample ??= addSample().finally(() => (firstSample = undefined))
    await firstSample
  }

  return {
    async profiles() {
      await addSampleOnce()
      return (await quick().overview({})).profiles
    },
    contents: (request) => quick().profileContents(request),
    async createProfile({ name, bodyPath }) {
      if (bodyPath)
        await slow().createCharacterProfile({ name, bodyPath: await host.access.check(bodyPath), packs: packs() })
      else await quick().createPhotoProfile({ name })
    },
    addSample: async () => void (await addSample()),
    updateProfile: async (request) => void (await slow().updateProfile(request)),
    switchProfile: async (request) => void (await quick().switchProfile(request)),
    deleteProfile: async (request) => void (await slow().deleteProfile(request)),
    noteHandoff: async (request) => void (await quick().noteHandoff(request)),
    addReference: async (request) => slow().addReference({ ...request, path: await host.access.check(request.path) }),
    answerReference: async (request) => void (await slow().answerReference(request)),
    addItem: async (request) => slow().addItem({ ...request, path: await host.access.check(request.path) }),
    async addGarment({ configPath }) {
      // The sample's garment is added first. Added afterwards, it would take the place of the user's.
      await addSampleOnce()
      return slow().addGarment(await projectRef(host, configPath))
    },
    updateItem: async (request) => void (await quick().updateItem(request)),
    restoreItem: async (request) => void (await quick().restoreItem(request)),
    refreshItems: (request) => slow().refreshItems(request),
    shuffle: (request) => quick().randomOutfits(request),
    mask: (request) => slow().previewMask(request),
    tryOn: (request) => dress((wardrobe, options) => wardrobe.tryOn(request, options)),
    tryOnEyewear: (request) => dress((wardrobe, options) => wardrobe.tryOnEyewear(request, options)),
    regenerate: (request) => dress((wardrobe, options) => wardrobe.regenerate(request, options)),
    fix: (request) => dress((wardrobe, options) => wardrobe.fixLook(request, options)),
    cancel() {
      dressing.abort()
      dressing = new AbortController()
    },
    running: () => (latest && !latest.isOver ? { steps: latest.steps } : undefined),
    outcome: () => latest?.answer,
    look: (request) => quick().readLook(request),
    // These change outfits, so they wait their turn behind a try-on that may be writing the same ones.
    renameLook: async (request) => void (await slow().renameLook(request)),
    deleteLook: async (request) => void (await slow().deleteLook(request)),
    restoreRevision: async (request) => void (await slow().restoreRevision(request)),
    takeOffEyewear: async (request) => void (await slow().takeOffEyewear(request)),
    exportCollage: async (request) =>
      quick().exportCollage({ ...request, folder: await host.access.check(request.folder) }),
    exportLook: async (request) => quick().exportLook({ ...request, folder: await host.access.check(request.folder) }),
    image: (request) => quick().shownImage(request),
    async checkResult(request) {
      const photo = await host.access.check(request.photo)
      const result = await host.access.check(request.result)
      const items = await Promise.all(
        request.items.map(async (item) => ({ ...item, path: await host.access.check(item.path) })),
      )
      checked = undefined
      const report = await slow().checkResult({ photo, items, result })
      checked = report.png && { result, png: report.png }
      return report
    },
    async saveChecked({ folder }) {
      if (!checked) throw new InputError({ message: 'No picture has been allowed yet.', fix: 'Check one first.' })
      return quick().saveChecked({ ...checked, folder: await host.access.check(folder) })
    },
    editor: () => editorStatus(host),
    async setEditor({ provider, agreed, key }) {
      const before = (await readEditorSetup()).provider
      if (provider?.workflowPath && provider.workflowPath !== before?.workflowPath)
        provider.workflowPath = await host.access.check(provider.workflowPath)
      await saveEditorSetup({ provider, agreed })
      if (before && !provider) await host.secrets.set(secretName(before), '')
      if (provider && key !== undefined) await host.secrets.set(secretName(provider), key)
      return editorStatus(host)
    },
  }
})
