import { portablePath } from '../../engine/io/files/portable-path'
import { editorApi } from '../../shared/api/editor'
import { serve } from './core/host'
import { projectRef } from './core/project'

const configPaths = () => import('./core/config-paths')
const documents = () => import('../../engine/services/config-editor/documents')

export default serve(editorApi, (host) => {
  let lastTask: Promise<unknown> = Promise.resolve()
  const newestDrafts = new Map<string, object>()

  const checked = async (path: string): Promise<string> => (await projectRef(host, path)).configPath

  /** Reads, saves and drafts happen in the order that they were asked for, so a late draft cannot outlive a save. */
  function inOrder<Result>(configPath: string, task: (path: string) => Promise<Result>): Promise<Result> {
    const done = lastTask.then(() => checked(configPath)).then(task)
    lastTask = done.catch(() => undefined)
    return done
  }
  host.onClose(() => lastTask)

  return {
    read: ({ configPath }) => inOrder(configPath, async (path) => (await documents()).readDocument(path)),
    save: (draft) =>
      inOrder(draft.configPath, async (path) => {
        await (await configPaths()).requireOpenedPaths(host, path, draft.text)
        return (await documents()).saveDraft(path, draft)
      }),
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
      const { previewDraft } = await import('../../engine/services/config-editor/preview')
      const ref = await projectRef(host, configPath)
      const { pathFindings, namesConfigs } = await configPaths()
      const outside = await pathFindings(host, ref.configPath, text)
      // Of all that a config names, the preview reads only other configs.
      if (outside.some(({ path }) => namesConfigs(path))) return { findings: outside }
      const { findings, resolved } = await previewDraft({ ...ref, text, qc })
      return { findings: [...findings, ...outside], resolved }
    },
    async choices({ configPath, text }) {
      const { choicesFor } = await import('../../engine/services/config-editor/choices')
      const ref = await projectRef(host, configPath)
      const outside = await (await configPaths()).pathFindings(host, ref.configPath, text)
      return choicesFor(outside.length > 0 ? ref : { ...ref, text })
    },
    portablePath: async ({ path }) => portablePath(host.workspace, await host.access.check(path)),
  }
})
