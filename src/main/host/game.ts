import type { FrameRequest } from '../../engine/services/jobs/game-frame'
import { type FramePictures, type GameView, gameApi } from '../../shared/api/game'
import { InputError } from '../../shared/errors'
import { verifyMetrics } from '../../shared/game'
import { catalogOf } from './catalog/catalog'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'
import { runQueueOf, runWorker } from './runs/queue'
import { consentOf } from './studio/consent'

const gameWorker = hostWorker('gameView')

export default serve(gameApi, (host) => {
  /** The frames that the page has been given at full size, each after the id of its capture. */
  const shown = new Set<string>()

  async function view(configPath: string): Promise<GameView> {
    return gameWorker(host)
      .service('gameView')
      .gameView(await projectRef(host, configPath))
  }

  async function pictures(request: FrameRequest): Promise<FramePictures> {
    return gameWorker(host)
      .service('gameFrame')
      .gameFrame({
        ...request,
        ...(await projectRef(host, request.configPath)),
      })
  }

  async function isVerified(configPath: string): Promise<boolean> {
    const { steps } = await catalogOf(host).status(configPath)
    const isJudged = steps.some(({ id, state }) => id === 'g6' && ['passed', 'failed', 'waived'].includes(state))
    return isJudged || (await view(configPath)).isUnjudged
  }

  return {
    view: ({ configPath }) => view(configPath),
    thumbnail: async (request) => (await pictures({ ...request, isThumbnail: true })).current,
    async frame(request) {
      const found = await pictures(request)
      shown.add(request.captureId + request.name)
      return found
    },
    async bless({ configPath, captureId }) {
      const ref = await projectRef(host, configPath)
      const { reports, members, ...now } = await view(configPath)
      const capture = reports.g6 && verifyMetrics(reports.g6)?.capture
      await catalogOf(host).refresh(members.map((member) => member.configPath))
      if (!capture || now.captureId !== captureId || !(await isVerified(ref.configPath)))
        throw new InputError({
          message: 'The set has changed since these frames were captured.',
          fix: 'Verify it again.',
        })
      if (capture.frames.length === 0 || capture.frames.some(({ name }) => !shown.has(captureId + name)))
        throw new InputError({ message: 'Not every frame has been shown.', fix: 'Look at them all first.' })
      const queue = runQueueOf(host)
      if (members.some((member) => queue.has(member.configPath)))
        throw new InputError({ message: 'The set is being run.', fix: 'Wait, and look at its new frames.' })
      const verified = await Promise.all(members.map((member) => isVerified(member.configPath)))
      const bless = { from: 'verify', to: 'verify', qc: capture.qc, blessBaseline: true } as const
      return queue.add(
        members.flatMap((member, index) =>
          verified[index] ? { ...ref, configPath: member.configPath, ...bless } : [],
        ),
      )
    },
    async installAddon({ configPath }) {
      const { gameDir } = await view(configPath)
      if (!gameDir) throw new InputError({ message: 'No game repo was found.', fix: 'Choose one in Settings > Tools.' })
      return (await import('../../engine/adapters/godot/addon')).installAddon(gameDir)
    },
    async previewImport({ configPath }) {
      const ref = await projectRef(host, configPath)
      if (runQueueOf(host).state.active)
        throw new InputError({ message: 'A run is under way.', fix: 'Try again when it has ended.' })
      // If the user declines, the job itself refuses to run the script.
      await consentOf(host).allows({ ...ref, from: 'import' }, new AbortController().signal)
      return runWorker(host).service('importPreview').dryRunImport(ref)
    },
  }
})
