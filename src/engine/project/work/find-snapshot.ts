import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { DEFAULT_HEIGHT_M } from '../../../shared/config/drape-check'
import { isOurForm } from '../../../shared/config/md'
import type { Config } from '../../../shared/config/schema'
import { InputError } from '../../../shared/errors'
import type { RunRequest } from '../../../shared/events'
import type { Body } from '../../../shared/model'
import { boundsOf } from '../../core/geometry/mesh'
import { readImage } from '../../io/image/read-image'
import type { Snapshot } from '../../measure/snapshot/snapshot'
import { DRAPE_SNAPSHOT } from './published'

interface SnapshotSource {
  config: Config
  workspace: string
  workDir: string
  request?: RunRequest
  body(): Promise<Body>
}

/** Returns the first snapshot that is named, even if it is missing, since another would show the wrong drape. */
export function snapshotPath({ config, workspace, workDir, request }: Omit<SnapshotSource, 'body'>): string {
  const named = config.expect.drape?.snapshot
  if (named) {
    // A studio's own G1 reads this path from the work folder or the repo's root, and its configs are written so.
    const elsewhere = [workDir, dirname(workspace)].map((base) => resolve(base, relative(workspace, named)))
    return [named, ...elsewhere].find((path) => existsSync(path)) ?? named
  }
  const drawn = join(workDir, DRAPE_SNAPSHOT)
  // A watcher's run places nothing, so md.snapshot would still show the drape before.
  const placed = request?.trigger === 'watcher' && existsSync(drawn) ? undefined : config.md?.snapshot
  return placed ?? drawn
}

export function isDrawnByDrape(source: Omit<SnapshotSource, 'body'>): boolean {
  const { md } = source.config
  const outputs = [join(source.workDir, DRAPE_SNAPSHOT), md?.snapshot]
  return isOurForm(md) && outputs.some((path) => path && relative(path, snapshotPath(source)) === '')
}

export async function openSnapshot(source: SnapshotSource): Promise<Snapshot> {
  const path = snapshotPath(source)
  if (!existsSync(path))
    throw new InputError({
      file: path,
      message: 'There is no snapshot to measure.',
      fix: 'Run the drape stage, or name a picture in expect.drape.snapshot.',
    })
  const image = await readImage(path)
  const drawn = join(source.workDir, DRAPE_SNAPSHOT)
  const showsOurBody = existsSync(drawn) && readFileSync(drawn).equals(readFileSync(path))
  const heightM =
    source.config.expect.drape?.height_m ?? (showsOurBody ? bodyHeight(await source.body()) : DEFAULT_HEIGHT_M)
  return { path, image, heightM }
}

export function bodyHeight(body: Body): number {
  const { min, max } = boundsOf(body.mesh.positions)
  return max[2] - min[2]
}
