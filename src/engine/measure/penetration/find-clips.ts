import type { Body, Clip } from '../../../shared/model'
import { resolveClipName } from '../../core/names/clip-names'
import { didYouMean } from '../../core/names/nearest'
import { openClipPack } from '../../io/gltf/clip-pack'

export interface FoundClips {
  found: { wanted: string; pack: string; clip: Clip }[]
  missing: string[]
  notes: string[]
}

/** Binds the wanted clips to the body. A name is matched across all packs; the first pack that has the match gives it. */
export async function findClips(
  body: Body,
  wanted: string[],
  packPaths: string[],
  options: { aliases?: Record<string, string>; dependOn?: (path: string) => void } = {},
): Promise<FoundClips> {
  const packs = await Promise.all(packPaths.map((path) => openClipPack(path, options.dependOn)))
  const available = packs.flatMap((pack) => pack.names)
  const result: FoundClips = { found: [], missing: [], notes: [] }
  const matches = [...new Set(wanted)].map((name) => {
    const match = resolveClipName(name, available, options.aliases ?? {})
    if (match === undefined) {
      result.missing.push(name)
      result.notes.push(`No clip pack has ${name}. ${didYouMean(name, available) ?? ''}`.trim())
    }
    return {
      name,
      match: match ?? '',
      pack: packs.findIndex((pack) => match !== undefined && pack.names.includes(match)),
    }
  })
  for (const [index, pack] of packs.entries()) {
    const own = matches.filter((match) => match.pack === index)
    if (own.length === 0) continue
    const { clips, notes } = await pack.bind(
      own.map(({ match }) => match),
      body,
    )
    result.notes.push(...notes)
    result.found.push(...own.map(({ name }, i) => ({ wanted: name, pack: packPaths[index], clip: clips[i] })))
  }
  result.found.sort((a, b) => wanted.indexOf(a.wanted) - wanted.indexOf(b.wanted))
  return result
}
