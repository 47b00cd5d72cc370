import { existsSync } from 'node:fs'
import { join, parse } from 'node:path'
import { namesIn, writeAtomic } from '../../engine/io/files/atomic'
import type { ProposalRequest } from '../../engine/services/propose/propose'
import { BODY_EXTENSIONS, type DraftGarment, newGarmentApi } from '../../shared/api/new-garment'
import { hasExtension } from '../../shared/api/shell'
import { fileNameFault } from '../../shared/config/file-name'
import { InputError, toProblem } from '../../shared/errors'
import { EngineWorker, type RemoteService } from '../../worker/engine-worker'
import { catalogOf } from './catalog/catalog'
import { askToAllow } from './core/allow-folder'
import { serve } from './core/host'
import { records } from './core/workers'

/** Returns a name that is not taken: `skirt`, else `skirt_2`, and so on. */
function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted
  for (let number = 2; isTaken(name); number++) name = `${wanted}_${number}`
  return name
}

export default serve(newGarmentApi, (host) => {
  const catalog = catalogOf(host)

  /**
   * Proposes a config on a thread of its own. A mesh may be huge, and this way nothing waits on it and its memory is
   * freed.
   */
  async function propose(draft: Omit<ProposalRequest, 'workspace'>): ReturnType<RemoteService<'propose'>['propose']> {
    const [meshPath, bodyPath] = await Promise.all([
      host.access.check(draft.meshPath),
      host.access.check(draft.bodyPath),
    ])
    const packs = draft.packs && (await Promise.all(draft.packs.map((path) => host.access.check(path))))
    const request = { meshPath, bodyPath, packs, name: draft.name, mayRefit: draft.mayRefit, workspace: host.workspace }
    const worker = new EngineWorker()
    try {
      return await worker
        .service('propose')
        .propose(request)
        .finally(() => worker.close())
    } catch (error) {
      if (await askToAllow(host, toProblem(error))) return propose(draft)
      throw error
    }
  }

  return {
    async bodies() {
      const folder = join(host.workspace, 'bodies')
      const worn = await records(host).wornBodies(host.workspace)
      const bodies = [...new Set([...worn, ...namesIn(folder).map((name) => join(folder, name))])].filter(
        (path) => hasExtension(path, BODY_EXTENSIONS) && existsSync(path),
      )
      // Bodies mostly live in the game's repo, and opening a workspace opens those that its garments wear.
      for (const path of bodies) if (worn.includes(path)) host.access.grant(path)
      return bodies
    },
    async propose(draft) {
      const [{ name, config, refit, summary, notes }, garments] = await Promise.all([propose(draft), catalog.list()])
      const taken = new Set(
        garments.flatMap((one) => [one.name, parse(one.configPath).name]).map((one) => one.toLowerCase()),
      )
      const free = freeName(name, (candidate) => taken.has(candidate.toLowerCase()))
      if (refit?.fromBody) host.access.grant(refit.fromBody)
      return { name: free, align: config.align as DraftGarment['align'], refit, summary, notes }
    },
    async create(draft) {
      const { workspace } = host
      const [{ text }, { createConfig }] = await Promise.all([
        propose(draft),
        import('../../engine/project/workspace/config-files'),
      ])
      const configPath = await createConfig({ workspace, name: draft.name, text })
      await catalog.refresh()
      return configPath
    },
    async upload(files) {
      for (const { name } of files) {
        const fault = fileNameFault(name)
        if (fault)
          throw new InputError({ file: name, message: `Its name ${fault}.`, fix: 'Rename it and drop it again.' })
      }
      const sources = await host.access.check('sources')
      const folder = join(
        sources,
        freeName(parse(files[0].name).name, (name) => existsSync(join(sources, name))),
      )
      for (const { name, bytes } of files) await writeAtomic(join(folder, name), bytes)
      return files.map(({ name }) => join(folder, name))
    },
  }
})
