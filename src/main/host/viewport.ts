import { readFile } from 'node:fs/promises'
import { viewportApi } from '../../shared/api/viewport'
import type { GarmentRef } from '../../shared/status'
import type { RemoteService } from '../../worker/engine-worker'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'

/** The 3D view has its own thread, so that it never waits for a run. */
export const previewWorker = hostWorker('preview')

export default serve(viewportApi, (host) => {
  let thumbnails: Promise<unknown> = Promise.resolve()

  const preview = (): RemoteService<'preview'> => previewWorker(host).service('preview')
  const inWorkspace = async <Input extends { configPath: string }>(input: Input): Promise<Input & GarmentRef> => ({
    ...input,
    ...(await projectRef(host, input.configPath)),
  })

  return {
    outline: async (input) => preview().outline(await inWorkspace(input)),
    body: async (input) => preview().body(await inWorkspace(input)),
    garment: async (input) => preview().garment(await inWorkspace(input)),
    character: async (input) => preview().character(await inWorkspace(input)),
    clipNames: async (input) => preview().clipNames(await inWorkspace(input)),
    clip: async (input) => preview().clip(await inWorkspace(input)),
    pose: async (input) => preview().pose(await inWorkspace(input)),
    islandParts: async (input) => preview().islandParts(await inWorkspace(input)),
    betweenArms: async (input) => preview().betweenArms(await inWorkspace(input)),
    reports: async (input) => preview().reports(await inWorkspace(input)),
    picture: async (input) => readFile(await host.access.check(await preview().artifactPath(await inWorkspace(input)))),
    loose: async ({ meshPath, bodyPath, align, refit }) =>
      preview().loose({
        meshPath: await host.access.check(meshPath),
        bodyPath: await host.access.check(bodyPath),
        align,
        refit: refit && { fromBody: refit.fromBody && (await host.access.check(refit.fromBody)) },
      }),
    // Thumbnails join the thread's queue one at a time, so that a long list cannot hold up the view.
    thumbnail(input) {
      const thumbnail = thumbnails.then(async () => preview().thumbnail(await inWorkspace(input)))
      thumbnails = thumbnail.catch(() => undefined)
      return thumbnail
    },
  }
})
