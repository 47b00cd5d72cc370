import { portablePath } from '../../engine/files/portable-path'
import { editorApi } from '../../shared/api/editor'
import { InputError } from '../../shared/errors'
import { serve } from './core/host'

const documents = () => import('../../engine/config/editor/documents')

export default serve(editorApi, (host) => {
  let lastTask: Promise<unknown> = Promise.resolve()
  const newestDrafts = new Map<string, object>()

  async function checked(path: string): Promise<string> {
    if (/\.jsonc?$/i.test(path)) return host.access.check(path)
    throw new InputError({ file: path, message: 'This is not a config.', fix: 'Choose a .json file.' })
  }

  /** Reads, saves and drafts happen in the order that they were asked for, so a late draft cannot outlive a save. */
  function inOrder<Result>(configPath: string, task: (path: string) => Promise<Result>): Promise<Result> {
    const done = lastTask.then(() => checked(configPath)).then(task)
    lastTask = done.catch(() => undefined)
    return done
  }
  host.onClose(() => lastTask)

  return {
    read: ({ configPath }) => inOrder(configPath, async (path) => (await documents()).readDocument(path)),
    save: (draft) => inOrder(draft.configPath, async (path) => (await documents()).saveDraft(path, draft)),
    dropDraft: ({ configPath }) => inOrder(configPath, async (path) => (await documents()).dropDraft(path)),
    keepDraft(draft) {
      newestDrafts.set(draft.configPath, draft)
      return inOrder(draft.configPath, async (path) => {
        if (newestDrafts.get(draft.configPath) !== draft) return
        newestDrafts.delete(draft.configPath)
        await (await documents()).keepDraft(path, draft)
      })
    },
    async preview({ configPath, text, qc }) {
      const { previewDraft } = await import('../../engine/config/editor/preview')
      return previewDraft({ configPath: await checked(configPath), workspace: host.workspace, text, qc })
    },
    async choices({ configPath, text }) {
      const { choicesFor } = await import('../../engine/config/editor/choices')
      return choicesFor({ configPath: await checked(configPath), workspace: host.workspace, text })
    },
    portablePath: async ({ path }) => portablePath(host.workspace, await host.access.check(path)),
  }
})
