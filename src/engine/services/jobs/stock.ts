/** Brings a character or a clip pack into a workspace, where a new garment finds it. */
import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import type { StockKind } from '../../../shared/api/stock'
import { InputError } from '../../../shared/errors'
import { loadBody } from '../../adapters/sources/body-cache'
import { writeAtomic } from '../../io/files/atomic'
import { markFile } from '../../io/files/file-mark'
import { isWithin } from '../../io/files/within'
import { openClipPack } from '../../io/gltf/clip-pack'

interface StockRequest {
  path: string
  kind?: StockKind
  workspace: string
  hasBody: boolean
}

const FOLDERS: Record<StockKind, string> = { body: 'bodies', clips: 'anim' }
/** A character may come with an idle or two, and a pack with a mannequin. This many clips make a file a pack. */
const CLIPS_OF_A_PACK = 3

export async function addToStock(request: StockRequest): Promise<StockKind | undefined> {
  const { path, workspace } = request
  const kind = request.kind ?? (await kindOf(request))
  if (!kind) return undefined
  const files = new Set([path])
  if (kind === 'clips') await openClipPack(path, (file) => files.add(file))
  else for (const file of (await loadBody(path)).files.keys()) files.add(file)
  await copyInto(join(workspace, FOLDERS[kind]), path, [...files].filter(existsSync))
  return kind
}

/** Once there is a character, a skinned mesh without clips is taken for a garment. */
async function kindOf({ path, hasBody }: StockRequest): Promise<StockKind | undefined> {
  const clipCount = (await openClipPack(path).catch(() => undefined))?.names.length ?? 0
  if (!hasBody && clipCount < CLIPS_OF_A_PACK && (await loadBody(path).catch(() => undefined))) return 'body'
  return clipCount > 0 ? 'clips' : undefined
}

/** Copies `main` and the files that it names, or none of them if one would replace a different file. */
async function copyInto(folder: string, main: string, files: string[]): Promise<void> {
  const copies: [from: string, to: string][] = []
  for (const file of files) {
    if (!isWithin(dirname(main), file))
      throw new InputError({
        file: main,
        message: `It needs ${file}, from another folder.`,
        fix: 'Export it as one GLB.',
      })
    const to = join(folder, relative(dirname(main), file))
    if (!existsSync(to)) copies.push([file, to])
    else if ((await markFile(to)).sha256 !== (await markFile(file)).sha256)
      throw new InputError({ file: to, message: 'The workspace has another file of this name.', fix: 'Rename yours.' })
  }
  // The main file comes last, so that it is never listed without the others.
  for (const [from, to] of copies.reverse()) await writeAtomic(to, await readFile(from))
}
