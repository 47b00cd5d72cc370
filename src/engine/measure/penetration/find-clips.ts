import { ALL_CLIPS, asList } from '../../../shared/config/fields'
import type { Body, Clip } from '../../../shared/model'
import { clipLibrary, clipNamed, isGuess, matchesPattern, resolveClipName } from '../../core/names/clip-names'
import { didYouMean } from '../../core/names/nearest'
import { expandPackFolders } from '../../io/files/pack-folders'
import { someNames } from '../../io/gltf/bone-names'
import { openClipPack } from '../../io/gltf/clip-pack'

export interface FoundClip {
  wanted: string
  pack: string
  clip: Clip
  /** Asked for by name, and not through "all". */
  isNamed: boolean
  /** The clip's name only contains the wanted one, and no alias confirms it. */
  isGuess: boolean
}

export interface FoundClips {
  found: FoundClip[]
  missing: string[]
  /** The clips that "all" stands for when nothing is skipped. */
  library: string[]
  notes: string[]
}

export interface FindOptions {
  aliases?: Record<string, string>
  /** Names or patterns for the clips that "all" leaves out. A clip that is asked for by name is never skipped. */
  skip?: string[]
  dependOn?: (path: string) => void
}

/**
 * Binds the wanted clips to the body. A name is matched across all packs; the first pack that has the match gives it.
 * "all", alone or in a list, adds the rest of the library after the named clips.
 */
export async function findClips(
  body: Body,
  wanted: string | string[],
  packsOrFolders: string[],
  { aliases = {}, skip = [], dependOn }: FindOptions = {},
): Promise<FoundClips> {
  const packPaths = expandPackFolders(packsOrFolders)
  const packs = await Promise.all(packPaths.map((path) => openClipPack(path, dependOn)))
  const available = packs.flatMap((pack) => pack.names)
  const result: FoundClips = { found: [], missing: [], library: clipLibrary(available), notes: [] }
  const names = new Set(asList(wanted))
  const wantsAll = names.delete(ALL_CLIPS)
  const matches = [...names].flatMap((name) => {
    const match = resolveClipName(name, available, aliases)
    if (match !== undefined) return [{ wanted: name, match, isNamed: true, isGuess: isGuess(name, match, aliases) }]
    result.missing.push(name)
    result.notes.push(`No clip pack has ${name}. ${didYouMean(name, available) ?? ''}`.trim())
    return []
  })
  const skipped = (wantsAll ? skip : []).flatMap((pattern) => {
    const matching = available.filter((name) => matchesPattern(name, pattern))
    const own = matching.length > 0 ? matching : clipNamed(pattern, available, aliases)
    if (!own)
      result.notes.push(`No clip matches "${pattern}" in skip_clips. ${didYouMean(pattern, available) ?? ''}`.trim())
    return own ?? []
  })
  for (const match of wantsAll ? result.library : []) {
    const isTaken = names.has(match) || matches.some((named) => named.match === match)
    if (!isTaken && !skipped.includes(match)) matches.push({ wanted: match, match, isNamed: false, isGuess: false })
  }
  const repeated = matches.flatMap(({ match }) =>
    available.indexOf(match) < available.lastIndexOf(match) ? match : [],
  )
  if (wantsAll && repeated.length > 0)
    result.notes.push(
      `Several clips share a name (${someNames(repeated)}), and only the first of each is played. Rename those that differ.`,
    )
  if (wantsAll && matches.length === 0) {
    result.missing.push(ALL_CLIPS)
    result.notes.push(
      packs.length === 0 ? 'There is no clip pack to take "all" from.' : '"all" leaves no clip to check.',
    )
  }
  for (const [index, pack] of packs.entries()) {
    const own = matches.filter(({ match }) => packs.find((first) => first.names.includes(match)) === pack)
    if (own.length === 0) continue
    const { clips, notes } = await pack.bind(
      own.map(({ match }) => match),
      body,
    )
    result.notes.push(...notes)
    result.found.push(...own.map(({ match: _, ...how }, i) => ({ ...how, pack: packPaths[index], clip: clips[i] })))
  }
  const order = matches.map((match) => match.wanted)
  result.found.sort((a, b) => order.indexOf(a.wanted) - order.indexOf(b.wanted))
  return result
}
