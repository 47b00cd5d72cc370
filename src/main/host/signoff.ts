import { userInfo } from 'node:os'
import { type Candidate, signoffApi } from '../../shared/api/signoff'
import { catalogOf } from './catalog/catalog'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { askDesk } from './core/workers'
import { runQueueOf } from './runs/queue'

export default serve(signoffApi, (host) => {
  const catalog = catalogOf(host)
  const checked = (candidates: Candidate[]): Promise<Candidate[]> =>
    Promise.all(
      candidates.map(async (one) => ({ ...one, configPath: (await projectRef(host, one.configPath)).configPath })),
    )

  return {
    async runDeep(candidates) {
      const requests = (await checked(candidates)).map((one) => askDesk(host, 'signoffRun', host.workspace, one))
      return runQueueOf(host).add(await Promise.all(requests))
    },
    review: async (candidates) =>
      Promise.all((await checked(candidates)).map((one) => askDesk(host, 'verdictOf', host.workspace, one))),
    async sign({ garments, by, note }) {
      const candidates = await checked(garments)
      await askDesk(host, 'sign', host.workspace, candidates, by, note)
      await catalog.refresh(candidates.map((one) => one.configPath))
    },
    accountName: () => userInfo().username,
    async backups({ configPath }) {
      const { workDir } = await catalog.status((await projectRef(host, configPath)).configPath)
      return workDir ? askDesk(host, 'listBackups', workDir) : []
    },
    async restore({ configPath, backupId }) {
      const ref = await projectRef(host, configPath)
      const paths = await (backupId
        ? askDesk(host, 'restoreBackup', ref, backupId)
        : askDesk(host, 'restoreSignedOff', ref))
      await catalog.refresh([ref.configPath])
      return paths
    },
  }
})
