/** The workspace's `.trash`. A garment goes there with all that is under its name, so that the name is free again. */
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import type { TrashedGarment } from '../../../shared/api/garments'
import { looseJson } from '../../../shared/config/jsonc'
import { InputError } from '../../../shared/errors'
import { namesIn, removePath, writeAtomic } from '../../io/files/atomic'
import { writeError } from '../../io/files/file-error'
import { portablePath } from '../../io/files/portable-path'
import { readStored, writeStored } from '../../io/files/stored'
import { decodeText } from '../../io/files/text'
import { followLinks, isWithin } from '../../io/files/within'
import { garmentName, readConfigBytes } from '../config/chain'
import { allOrNone, move } from './file-changes'
import { holderOf, ownPaths, readOthers } from './garment-names'

const VERSION = 1
const MANIFEST = 'trashed.json'

const manifestSchema = z.object({
  name: z.string(),
  at: z.iso.datetime(),
  /** Another config had the same name, and kept the results. */
  sharesName: z.boolean(),
  /** What was moved, relative both to the workspace and to the manifest's folder. The config is first. */
  paths: z.array(z.string()).min(1),
})

/** Where a config was, and where it is now. */
export interface ConfigMove {
  from: string
  to: string
}

export const trashFolder = (workspace: string): string => join(workspace, '.trash')

export async function trashConfig(workspace: string, configPath: string): Promise<ConfigMove & { id: string }> {
  const text = decodeText(readConfigBytes(configPath))
  const file = { path: configPath, text, json: looseJson(text) }
  const name = String(garmentName(file))
  const others = await readOthers(workspace, configPath)
  const sharesName = holderOf(name, configPath, others) !== undefined
  const paths = [configPath, ...ownPaths(workspace, file, others)].map((path) => portablePath(workspace, path))
  const at = new Date().toISOString()
  const bin = trashFolder(workspace)
  if (!existsSync(join(bin, '.gitignore'))) await writeAtomic(join(bin, '.gitignore'), '*\n')
  const folder = await mkdtemp(join(bin, `${at.slice(0, 10)}-`)).catch((error) =>
    Promise.reject(writeError(error, bin)),
  )
  await writeStored(join(folder, MANIFEST), VERSION, { name, at, sharesName, paths })
  await moveAll(paths, workspace, folder)
  return { id: basename(folder), from: configPath, to: join(folder, paths[0]) }
}

/** The garments in the trash, the latest first. */
export function listTrash(workspace: string): TrashedGarment[] {
  const garments = namesIn(trashFolder(workspace)).flatMap((id) => {
    const manifest = readManifest(workspace, id)
    return manifest ? { id, name: manifest.name, at: manifest.at } : []
  })
  return garments.sort((a, b) => b.at.localeCompare(a.at))
}

/** Puts a trashed garment back. It replaces nothing. */
export async function restoreConfig(workspace: string, id: string): Promise<ConfigMove> {
  const manifest = namesIn(trashFolder(workspace)).includes(id) ? readManifest(workspace, id) : undefined
  if (!manifest) throw new InputError({ message: 'That garment is no longer in the trash.' })
  const folder = join(trashFolder(workspace), id)
  const paths = manifest.paths.filter((path) => existsSync(join(folder, path)))
  const to = join(workspace, paths[0])
  const inTheWay = paths.find((path) => existsSync(join(workspace, path)))
  if (inTheWay || (!manifest.sharesName && holderOf(manifest.name, to, await readOthers(workspace)))) {
    throw new InputError({
      file: inTheWay && join(workspace, inTheWay),
      message: `Another garment has the name "${manifest.name}" now.`,
      fix: 'Rename that one, then restore this one.',
    })
  }
  await moveAll(paths, folder, workspace)
  // The garment is back by now. A locked folder without its config is not listed, so it can stay.
  await removePath(folder).catch(() => undefined)
  return { from: join(folder, paths[0]), to }
}

/** A manifest counts while its config is beside it, and only if all that it names lies inside the workspace. */
function readManifest(workspace: string, id: string): z.infer<typeof manifestSchema> | undefined {
  const folder = join(trashFolder(workspace), id)
  const manifest = manifestSchema.safeParse(readStored(join(folder, MANIFEST), VERSION)).data
  const isInside = (path: string): boolean =>
    isWithin(folder, resolve(folder, path)) && isWithin(followLinks(folder), followLinks(dirname(join(folder, path))))
  return manifest?.paths.every(isInside) && existsSync(join(folder, manifest.paths[0])) ? manifest : undefined
}

async function moveAll(paths: string[], from: string, to: string): Promise<void> {
  for (const path of paths) await mkdir(dirname(join(to, path)), { recursive: true })
  await allOrNone(paths.map((path) => move(join(from, path), join(to, path))))
}
