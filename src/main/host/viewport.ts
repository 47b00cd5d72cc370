import { readFile } from 'node:fs/promises'
import type { job, Queries } from '../../engine/services/jobs/preview'
import { viewportApi } from '../../shared/api/viewport'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'

type Query = keyof Queries
type Input<Name extends Query> = Parameters<Queries[Name]>[0]
type Answer<Name extends Query> = Promise<Awaited<ReturnType<Queries[Name]>>>

/** Not the thread that runs use, so the view never waits for one. */
const previewWorker = hostWorker('preview')

export default serve(viewportApi, (host) => {
  let thumbnails: Promise<unknown> = Promise.resolve()

  function ask<Name extends Query>(query: Name, input: Input<Name>): Answer<Name> {
    return previewWorker(host).call<typeof job>('preview', { query, input }) as Answer<Name>
  }

  function aboutGarment<Name extends Exclude<Query, 'loose'>>(query: Name): (input: Input<Name>) => Answer<Name> {
    return async (input): Answer<Name> => await ask(query, { ...input, ...(await projectRef(host, input.configPath)) })
  }

  return {
    outline: aboutGarment('outline'),
    body: aboutGarment('body'),
    garment: aboutGarment('garment'),
    clipNames: aboutGarment('clipNames'),
    clip: aboutGarment('clip'),
    pose: aboutGarment('pose'),
    islandParts: aboutGarment('islandParts'),
    reports: aboutGarment('reports'),
    picture: async (input) => readFile(await host.access.check(await aboutGarment('artifactPath')(input))),
    loose: async ({ meshPath, bodyPath, align, refit }) =>
      ask('loose', {
        meshPath: await host.access.check(meshPath),
        bodyPath: await host.access.check(bodyPath),
        align,
        refit: refit && { fromBody: refit.fromBody && (await host.access.check(refit.fromBody)) },
      }),
    // They join the thread's queue one at a time, so a long list cannot hold up the view.
    thumbnail(input) {
      const thumbnail = thumbnails.then(() => aboutGarment('thumbnail')(input))
      thumbnails = thumbnail.catch(() => undefined)
      return thumbnail
    },
  }
})
