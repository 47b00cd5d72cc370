import { outfitApi } from '../../shared/api/outfit'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'
import { previewWorker } from './viewport'

const outfitWorker = hostWorker('outfit')

export default serve(outfitApi, (host) => {
  const outfitOf = async ({ configPath, paths }: { configPath: string; paths: string[] }) => ({
    ...(await projectRef(host, configPath)),
    paths: await Promise.all(paths.map((path) => host.access.check(path))),
  })
  const pairOf = async ({ configPath, innerPath }: { configPath: string; innerPath: string }) => ({
    ...(await projectRef(host, configPath)),
    innerPath: (await projectRef(host, innerPath)).configPath,
  })
  const pairs = () => outfitWorker(host).service('outfitPairs')
  const views = () => previewWorker(host).service('outfitView')
  return {
    check: async (input) =>
      outfitWorker(host)
        .service('outfit')
        .checkExports(await outfitOf(input)),
    view: async (input) => views().outfitView(await outfitOf(input)),
    clip: async (input) => views().outfitClip({ ...(await outfitOf(input)), clip: input.clip }),
    sliders: async ({ configPath, stage }) => views().sliderTargets({ ...(await projectRef(host, configPath)), stage }),
    async inner({ configPath }) {
      const { innerPathsOf } = await import('../../engine/project/config/wear-over')
      return innerPathsOf((await projectRef(host, configPath)).configPath, host.workspace)
    },
    async wearOver(input) {
      const { addWearOver } = await import('../../engine/project/workspace/config-files')
      await addWearOver(await pairOf(input))
    },
    pieces: () => pairs().outfitPieces({ workspace: host.workspace }),
    pair: async (input) => pairs().checkPair(await pairOf(input)),
  }
})
