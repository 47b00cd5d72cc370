/** G1: the draped garment's edges lie at the heights that the config expects, as a front view shows them. */
import { drapeCheckSchema, maskMode } from '../../../shared/config/drape-check'
import type { DrapeMetrics } from '../../../shared/drape-figures'
import { InputError } from '../../../shared/errors'
import { encodePng } from '../../core/image/image'
import { portablePath } from '../../io/files/portable-path'
import { edgesPicture } from '../../measure/snapshot/draw-overlay'
import { judgeBands } from '../../measure/snapshot/judge-bands'
import { readDrape, requireGarment, toMillimetre } from '../../measure/snapshot/read-drape'
import { isDrawnByDrape, openSnapshot, snapshotPath } from '../../project/work/find-snapshot'
import type { Gate } from '../../project/work/step-context'

const OVERLAY = 'qc/g1_overlay.png'
const AUTO_WARNING = "The auto mask may take hair, underwear or deep shadow for cloth. Set expect.drape.mask's colors."

export const check: Gate<DrapeMetrics> = async (context) => {
  const { bands = {}, drape = drapeCheckSchema.parse({}) } = context.config.expect
  if (Object.keys(bands).length === 0)
    throw new InputError({
      file: context.configPath,
      place: 'expect.bands',
      message: 'There is no band to check.',
      fix: 'Add one, or leave the block out.',
    })
  // The drape's own picture is not recorded as an input, since the runner refuses to write over an input.
  if (!isDrawnByDrape(context)) context.dependOn(snapshotPath(context))
  const snapshot = await openSnapshot(context)
  const reading = readDrape(snapshot, drape)
  requireGarment(snapshot.path, reading, drape)
  const { edges, failures } = judgeBands(reading, bands, drape.landmarks)
  const picture = context.drawsPictures ? OVERLAY : undefined
  if (picture)
    await context.write(picture, await encodePng(edgesPicture(snapshot.image, reading, edges, drape.landmarks)))
  return {
    gate: 'g1',
    pass: failures.length === 0,
    checked_at_stage: 'drape',
    metrics: {
      snapshot: portablePath(context.workspace, snapshot.path),
      mask_mode: maskMode(drape.mask),
      height_m: toMillimetre(snapshot.heightM),
      worst_error_m: Math.max(...edges.map(({ error_m = 0 }) => Math.abs(error_m))),
      scale: reading.scale,
      cover: reading.cover,
      extent: reading.extent,
      edges,
    },
    failures: failures.map((failure) => ({ ...failure, picture })),
    warnings: maskMode(drape.mask) === 'auto' ? [AUTO_WARNING] : [],
    artifacts: picture ? [picture] : [],
  }
}
