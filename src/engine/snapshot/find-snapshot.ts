import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DEFAULT_HEIGHT_M } from '../../shared/config/drape-check'
import type { Config } from '../../shared/config/schema'
import { InputError } from '../../shared/errors'
import type { Body } from '../../shared/model'
import { decodeImage, type Image } from '../formats/image'
import { boundsOf } from '../geometry/mesh'

/** Where drape leaves its picture, under the work folder. */
export const DRAPE_SNAPSHOT = 'snapshot.png'

export interface Snapshot {
  path: string
  image: Image
  /** Of the avatar in it. */
  heightM: number
}

export interface SnapshotSource {
  config: Config
  workDir: string
  body(): Promise<Body>
}

/** The first that is named. One that is named but missing is not passed over: another would be the wrong drape. */
export function snapshotPath({ config, workDir }: Omit<SnapshotSource, 'body'>): string {
  return config.expect.drape?.snapshot ?? (config.md?.snapshot as string | undefined) ?? join(workDir, DRAPE_SNAPSHOT)
}

export async function openSnapshot(source: SnapshotSource): Promise<Snapshot> {
  const path = snapshotPath(source)
  if (!existsSync(path))
    throw new InputError({
      file: path,
      message: 'There is no snapshot to measure.',
      fix: 'Run the drape stage, or name a picture in expect.drape.snapshot.',
    })
  const image = await decodeImage(path)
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
