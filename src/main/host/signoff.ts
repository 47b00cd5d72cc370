import { userInfo } from 'node:os'
import { type SignoffCandidate, signoffApi } from '../../shared/api/signoff'
import { catalogOf } from './catalog/catalog'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { records } from './core/workers'
import { runQueueOf } from './runs/queue'

export default serve(signoffApi, (host) => {
  const catalog = catalogOf(host)
  const checked = (candidates: SignoffCandidate[]): Promise<SignoffCandidate[]> =>
    Promise.all(
      candidates.map(async (one) => ({ ...one, configPath: (await projectRef(host, one.configPath)).configPath })),
    )

  return {
    async runDeep(candidates) {
      const requests = (await checked(candidates)).map((one) =>
        records(host).signoffRun({ ...one, workspace: host.workspace }),
      )
      return runQueueOf(host).add(await Promise.all(requests))
    },
    review: async (candidates) =>
      Promise.all(
        (await checked(candidates)).map((one) => records(host).verdictOf({ ...one, workspace: host.workspace })),
      ),
    async sign({ garments, by, note }) {
      const candidates = await checked(garments)
      await records(host).sign({ workspace: host.workspace, candidates, by, note })
      await catalog.refresh(candidates.map((one) => one.configPath))
    },
    accountName: () => userInfo().username,
    async backups({ configPath }) {
      const { workDir } = await catalog.status((await projectRef(host, configPath)).configPath)
      return workDir ? records(host).listBackups(workDir) : []
    },
    async restore({ configPath, backupId }) {
      const ref = await projectRef(host, configPath)
      const paths = await (backupId
        ? records(host).restoreBackup({ ref, backupId })
        : records(host).restoreSignedOff(ref))
      await catalog.refresh([ref.configPath])
      return paths
    },
  }
})
