import { readdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Body } from '../../../shared/model'
import { isHumanoid } from '../../core/geometry/limbs'
import { stancePose } from '../../core/geometry/stance'
import { clipLibrary, resolveClipName } from '../../core/names/clip-names'
import { expandPackFolders, packsInFolder } from '../../io/files/pack-folders'
import { openClipPack } from '../../io/gltf/clip-pack'
import { EXTREMES } from '../../measure/penetration/extremes'
import { unlessBadInput } from './unless-bad-input'

const QC_CLIPS = ['Idle', 'Walk', 'Dance']

export interface ChosenPacks {
  packs: string[]
  /** Whether the config must list them. Even an empty list keeps a run from default packs that the body cannot play. */
  isPinned: boolean
  /** The `clip_aliases` without which a run would have no pose to check. */
  aliases?: Record<string, string>
  notes: string[]
}

/** The packs and the folders of clips in a workspace's `anim/`, with the game's own UAL packs first. */
async function packsIn(workspace: string): Promise<string[]> {
  const folder = join(workspace, 'anim')
  const entries = (await readdir(folder).catch(() => [])).sort().map((name) => join(folder, name))
  const isUal = (path: string): number => +/^ual/i.test(basename(path))
  const files = packsInFolder(folder).sort((a, b) => isUal(b) - isUal(a))
  return [...files, ...entries.filter((path) => packsInFolder(path).length > 0)]
}

/**
 * The clip packs for a new config: those given, which must suit the body, or else the useful ones in `anim/`. A body
 * that is no humanoid falls back on the clips in its own file. Throws if nothing at all can pose the body.
 */
export async function choosePacks(
  workspace: string,
  body: Body,
  given?: string[],
  bodyPath?: string,
): Promise<ChosenPacks> {
  const packs: string[] = []
  const notes: string[] = []
  let clips: string[] = []
  let hasPassedOver = false
  const resolved = (names: string[]): (string | undefined)[] => QC_CLIPS.map((clip) => resolveClipName(clip, names))
  for (const path of given ?? (await packsIn(workspace))) {
    try {
      const { names, bindingNotes } = await tryPack(path, body)
      const together = [...clips, ...names]
      // A file with one clip is one of a set, of which "all" should have every one.
      if (!given && names.length > 1 && resolved(together).join() === resolved(clips).join()) {
        notes.push(`${basename(path)} also suits this body. Add it to "anim_pack" to check its clips.`)
        continue
      }
      packs.push(path)
      notes.push(...bindingNotes.slice(0, 1))
      clips = together
    } catch (error) {
      if (given || !(error instanceof InputError)) throw error
      hasPassedOver = true
      notes.push(`${basename(path)} was passed over. ${error.problem.message}`)
    }
  }
  if (packs.length === 0 && bodyPath && !isHumanoid(body.rig)) {
    clips = (await tryPack(bodyPath, body).catch(unlessBadInput))?.names ?? []
    if (clips.length > 0) packs.push(bodyPath)
  }
  const hasNoPose =
    !resolveClipName('Walk', clips) && !Object.values(EXTREMES).some((stance) => stancePose(body.rig, stance))
  if (hasNoPose) {
    const [first] = clipLibrary(clips)
    if (first === undefined) {
      throw new InputError({
        file: bodyPath,
        message: ['The body is no humanoid and no clip suits it, so no motion could be checked.', ...notes].join(' '),
        fix: "Export clips for this skeleton, and put them in the workspace's anim folder.",
      })
    }
    notes.push(`No clip is named Walk, so ${first} stands in for it. Change that in "clip_aliases".`)
    return { packs, isPinned: true, aliases: { Walk: first }, notes }
  }
  if (packs.length > 0) {
    const missing = QC_CLIPS.filter((clip) => !resolveClipName(clip, clips))
    if (missing.length) notes.push(`No pack has a clip for ${missing.join(' or ')}: map one with "clip_aliases".`)
    return { packs, isPinned: true, notes }
  }
  if (hasPassedOver || !isHumanoid(body.rig))
    return {
      packs,
      isPinned: true,
      notes: [...notes, 'No clip pack suits this body, so motion is checked on synthetic poses.'],
    }
  notes.push(
    'No clip pack was chosen, so motion is checked on the UAL packs if the game has them, else on synthetic poses.',
  )
  return { packs, isPinned: false, notes }
}

/** It throws if the body cannot play the pack, or any file of the folder. */
async function tryPack(path: string, body: Body): Promise<{ names: string[]; bindingNotes: string[] }> {
  const [names, bindingNotes]: string[][] = [[], []]
  for (const file of expandPackFolders([path])) {
    const pack = await openClipPack(file)
    bindingNotes.push(...(await pack.bind([], body)).notes)
    names.push(...pack.names)
  }
  return { names, bindingNotes }
}
