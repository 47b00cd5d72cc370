/** Has Blender read an FBX or .blend file once. What it found is kept in the user's folder, by the file's content. */
import { existsSync, mkdirSync, renameSync, statSync, utimesSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import { namesIn, removePath } from '../../io/files/atomic'
import { markFile, stampOf } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { hostOf } from '../../io/files/network-path'
import { readCached, writeStored } from '../../io/files/stored'
import { userDataPath } from '../../io/files/user-data'
import { isStrangeHost, knownPlaces, requireReadable } from '../../io/trust/reach'
import { resourcePath } from '../../package-paths'
import type { SceneEntry } from './exchange'
import { type BlenderContext, inScratchFolder, runScript } from './run-script'

const VERSION = 1
const MANIFEST = 'converted.json'
const KEPT_CONVERSIONS = 60

type Role = 'source' | 'body' | 'checkpoint'

interface Manifest {
  scene: SceneEntry
  /** The hash of each image or library that the file links to, or null for one that is missing. */
  linked: Record<string, string | null>
}

/** `folder` holds the scene's arrays, or `body.glb`. */
export type Converted = Manifest & { folder: string }

export async function convertFile(path: string, role: Role, context: BlenderContext = {}): Promise<Converted> {
  const stamp = stampOf(path)
  const [file, script] = await Promise.all([path, resourcePath('blender', 'read_file.py')].map(markFile))
  if (!file.sha256)
    throw new InputError({ file: path, message: 'The file is missing or cannot be read.', fix: 'Check the path.' })
  const cache = userDataPath('converted')
  const folder = join(cache, hashBytes(JSON.stringify([path, role, file.sha256, script.sha256])).slice(0, 24))
  const known = await readCurrent(path, folder)
  if (known) {
    utimesSync(folder, new Date(), new Date())
    return { ...known, folder }
  }
  mkdirSync(cache, { recursive: true })
  const made = await inScratchFolder(async (scratch) => {
    const manifest = await convert(path, role, scratch, context)
    if (stampOf(path) !== stamp)
      throw new InputError({ file: path, message: 'The file changed while it was being read.', fix: 'Try again.' })
    // Another thread may have finished the same conversion first, and be reading its copy.
    if (await readCurrent(path, folder)) return manifest
    await removePath(folder)
    try {
      renameSync(scratch, folder)
    } catch (error) {
      if (!existsSync(folder)) throw error
    }
    return manifest
  }, cache)
  await prune(cache)
  return { ...made, folder }
}

async function readCurrent(owner: string, folder: string): Promise<Manifest | undefined> {
  const manifest = readCached<Manifest>(join(folder, MANIFEST), VERSION)
  for (const [path, sha256] of Object.entries(manifest?.linked ?? {}))
    if ((await hashLinked(owner, path)) !== sha256) return undefined
  return manifest
}

async function convert(path: string, role: Role, folder: string, context: BlenderContext): Promise<Manifest> {
  const fix = /\.fbx$/i.test(path)
    ? 'Export it again as binary FBX, or as OBJ or GLB.'
    : 'Use a Blender that is at least as new as the one that saved it.'
  const { files, ...scene } = await runScript<SceneEntry & { files: string[] }>(
    {
      script: 'read_file',
      folder,
      job: { path, role, hosts: knownPlaces(path).flatMap((place) => hostOf(place) || []) },
      task: 'read it',
      file: path,
      fix,
    },
    context,
  )
  const manifest: Manifest = { scene, linked: {} }
  for (const file of files) manifest.linked[resolve(file)] = await hashLinked(path, file)
  await writeStored(join(folder, MANIFEST), VERSION, manifest)
  return manifest
}

async function hashLinked(owner: string, file: string): Promise<string | null> {
  if (isStrangeHost(owner, file)) return null
  requireReadable(owner, file)
  return (await markFile(file)).sha256
}

async function prune(cache: string): Promise<void> {
  const entries = namesIn(cache).map((name) => {
    const path = join(cache, name)
    return { path, usedMs: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }
  })
  for (const { path } of entries.sort((a, b) => b.usedMs - a.usedMs).slice(KEPT_CONVERSIONS)) await removePath(path)
}
