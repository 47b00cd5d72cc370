import { parse } from 'node:path'
import { duplicateConfig, renameConfig } from '../../engine/workspace/config-files'
import { listConfigs } from '../../engine/workspace/list-configs'
import { garmentsApi } from '../../shared/api/garments'
import { serve } from './core/host'

export default serve(garmentsApi, (host) => ({
  list: async () =>
    (await listConfigs(host.workspace)).map((configPath) => ({
      configPath,
      name: parse(configPath).name,
      state: 'checking',
      revision: 0,
    })),
  duplicate: async ({ configPath, name }) => duplicateConfig({ configPath: await host.access.check(configPath), name }),
  rename: async ({ configPath, name }) => renameConfig({ configPath: await host.access.check(configPath), name }),
  trash: async ({ configPath }) => host.platform.trash(await host.access.check(configPath), host.workspace),
}))
