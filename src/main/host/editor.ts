import { portablePath } from '../../engine/io/files/portable-path'
import { editorApi } from '../../shared/api/editor'
import { catalogOf } from './catalog/catalog'
import { editQueueOf } from './core/edit-queue'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { previewWorker } from './viewport'

const configPaths = () => import('./core/config-paths')
const documents = () => import('../../engine/services/config-editor/documents')

export default serve(editorApi, (host) => {
  const queued = editQueueOf(host)
  const newestDrafts = new Map<string, object>()

  function inOrder<Result>(configPath: string, task: (path: string) => Promise<Result>): Promise<Result> {
    return queued(async () => task((await projectRef(host, configPath)).configPath))
  }

  return {
    read: ({ configPath }) => inOrder(configPath, async (path) => (await documents()).readDocument(path)),
    save: (draft) =>
      inOrder(draft.configPath, async (path) => {
        await (await configPaths()).requireOpenedPaths(host, path, draft.text)
        return (await documents()).saveDraft(path, draft)
      }),
    keepDraft(draft) {
      newestDrafts.set(draft.configPath, draft)
      return inOrder(draft.configPath, async (path) => {
        if (newestDrafts.get(draft.configPath) !== draft) return
        newestDrafts.delete(draft.configPath)
        await (await documents()).keepDraft(path, draft)
      })
    },
    keepWaivers: ({ configPath, waivers }) =>
      inOrder(configPath, async (path) => (await documents()).keepWaivers(path, waivers)),
    kept: () => queued(async () => (await import('../../engine/project/workspace/kept')).listKept(host.workspace)),
    async renamePart(request) {
      const { renamePart } = await import('../../engine/services/config-editor/garment-files')
      await inOrder(request.configPath, (configPath) =>
        renamePart({ ...request, configPath, workspace: host.workspace }),
      )
      await catalogOf(host).refresh()
    },
    async preview({ configPath, text, qc }) {
      const { previewDraft } = await import('../../engine/services/config-editor/preview')
      const ref = await projectRef(host, configPath)
      const { pathFindings, namesConfigs } = await configPaths()
      const outside = await pathFindings(host, ref.configPath, text)
      // Of all that a config names, the preview reads only other configs.
      if (outside.some(({ path }) => namesConfigs(path))) return { findings: outside }
      const { findings, resolved } = await previewDraft(
        { ...ref, text, qc },
        outside.map(({ path }) => path),
      )
      return { findings: [...findings, ...outside], resolved }
    },
    async inputFindings({ configPath, text }) {
      const ref = await projectRef(host, configPath)
      const { pathFindings, namesConfigs } = await configPaths()
      const outside = await pathFindings(host, ref.configPath, text)
      if (outside.some(({ path }) => namesConfigs(path) || path[0] === 'source' || path[0] === 'body')) return []
      return previewWorker(host)
        .service('preview')
        .inputFindings({ ...ref, text })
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
