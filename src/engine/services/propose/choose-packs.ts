import { readdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Body } from '../../../shared/model'
import { resolveClipName } from '../../core/names/clip-names'
import { openClipPack } from '../../io/gltf/clip-pack'

const QC_CLIPS = ['Idle', 'Walk', 'Dance']

/** The packs in a workspace's `anim/`, with the game's own UAL packs first. */
async function packsIn(workspace: string): Promise<string[]> {
  const folder = join(workspace, 'anim')
  const names = await readdir(folder).catch(() => [])
  const isUal = (name: string): number => +/^ual/i.test(name)
  return names
    .filter((name) => /\.gl(b|tf)$/i.test(name))
    .sort((a, b) => isUal(b) - isUal(a) || (a < b ? -1 : 1))
    .map((name) => join(folder, name))
}

/** The clip packs for a new config: those given, which must suit the body, or else the useful ones in `anim/`. */
export async function choosePacks(
  workspace: string,
  body: Body,
  given: string[] | undefined,
): Promise<{ packs: string[]; notes: string[] }> {
  const packs: string[] = []
  const notes: string[] = []
  let clips: string[] = []
  const resolved = (names: string[]): (string | undefined)[] => QC_CLIPS.map((clip) => resolveClipName(clip, names))
  for (const path of given ?? (await packsIn(workspace))) {
    try {
      const pack = await openClipPack(path)
      await pack.bind([], body)
      const together = [...clips, ...pack.names]
      if (!given && resolved(together).join() === resolved(clips).join()) {
        notes.push(`${basename(path)} also suits this body. Add it to "anim_pack" to check its clips.`)
        continue
      }
      packs.push(path)
      clips = together
    } catch (error) {
      if (given || !(error instanceof InputError)) throw error
      notes.push(`${basename(path)} was passed over. ${error.problem.message}`)
    }
  }
  const missing = QC_CLIPS.filter((clip) => !resolveClipName(clip, clips))
  if (packs.length === 0) {
    notes.push(
      'No clip pack was chosen, so motion is checked on the UAL packs if the game has them, else on synthetic poses.',
    )
  } else if (missing.length) notes.push(`No pack has a clip for ${missing.join(' or ')}: map one with "clip_aliases".`)
  return { packs, notes }
}
