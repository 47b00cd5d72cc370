import { existsSync } from 'node:fs'
import type { DrapePreview } from '../../../shared/api/drape-check'
import type { BandsConfig, DrapeCheckConfig } from '../../../shared/config/drape-check'
import { toProblem } from '../../../shared/errors'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import { encodePng } from '../../core/image/image'
import type { Job } from '../../core/threads/job'
import { edgesPicture, maskPicture } from '../../measure/snapshot/draw-overlay'
import { judgeBands } from '../../measure/snapshot/judge-bands'
import { readDrape, requireGarment } from '../../measure/snapshot/read-drape'
import { resolveConfig } from '../../project/config/resolve'
import { openSnapshot, snapshotPath } from '../../project/work/find-snapshot'

interface PreviewRequest {
  configPath: string
  workspace: string
  bands: BandsConfig
  drape: DrapeCheckConfig
}

/**
 * Measures a drape as G1 does, but writes nothing. Where G1 would stop with an error, it returns what it has found so
 * far.
 */
export const previewDrape: Job<PreviewRequest, DrapePreview | null> = async ({ bands, drape, ...ref }) => {
  const { config, workspace, workDir } = await resolveConfig(ref)
  const source = {
    config: { ...config, expect: { drape: { ...drape, snapshot: config.expect.drape?.snapshot } } },
    workspace,
    workDir,
    body: async () => (await loadBodyOf(config)).body,
  }
  if (!existsSync(snapshotPath(source))) return null
  const snapshot = await openSnapshot(source)
  const { path, image } = snapshot
  const preview: DrapePreview = { path, snapshot: await encodePng(image) }
  try {
    const reading = readDrape(snapshot, drape)
    const { edges } = judgeBands(reading, bands, drape.landmarks)
    const mask = await encodePng(maskPicture(image, reading))
    const overlay = await encodePng(edgesPicture(image, reading, edges, drape.landmarks))
    preview.reading = { mask, overlay, cover: reading.cover, edges }
    requireGarment(path, reading, drape)
    return preview
  } catch (error) {
    return { ...preview, problem: toProblem(error) }
  }
}
