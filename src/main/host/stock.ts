import { join } from 'node:path'
import { namesIn } from '../../engine/io/files/atomic'
import { BODY_EXTENSIONS, PACK_EXTENSIONS } from '../../shared/api/new-garment'
import { hasExtension } from '../../shared/api/shell'
import { stockApi } from '../../shared/api/stock'
import { serve } from './core/host'
import { previewWorker } from './viewport'

export default serve(stockApi, (host) => {
  const filesIn = (folder: string, extensions: string[]): string[] =>
    namesIn(join(host.workspace, folder)).filter((name) => hasExtension(name, extensions))
  const list = () => ({ body: filesIn('bodies', BODY_EXTENSIONS), clips: filesIn('anim', PACK_EXTENSIONS) })
  return {
    list,
    add: async ({ path, kind }) =>
      previewWorker(host)
        .service('stock')
        .addToStock({
          path: await host.access.check(path),
          kind,
          workspace: host.workspace,
          hasBody: list().body.length > 0,
        }),
  }
})
