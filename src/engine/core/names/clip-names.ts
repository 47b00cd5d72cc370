/** The clips that the game binds to its short names, best first. */
const GAME_CLIPS = new Map([
  ['idle', ['Idle_Loop']],
  ['walk', ['Walk_Fwd_Loop', 'Walk_Loop']],
  ['dance', ['Dance_Loop']],
])

const simplified = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '_')

/**
 * The clip that a name stands for, or nothing if no pack has one.
 *
 * The config's alias comes first and is final: another clip in its place would check a motion that was not asked for.
 * Then come the game's bindings, the name itself, and the shortest name that contains it.
 */
export function resolveClipName(
  wanted: string,
  available: readonly string[],
  aliases: Record<string, string> = {},
): string | undefined {
  const alias = findName(wanted, Object.keys(aliases))
  const name = alias === undefined ? wanted : aliases[alias]
  if (name.trim() === '') return undefined
  const bound = GAME_CLIPS.get(name.toLowerCase()) ?? []
  const preferred = alias === undefined ? [...bound, name] : [name, ...bound]
  return preferred.map((clip) => findName(clip, available)).find(Boolean) ?? shortestContaining(name, available)
}

function findName(name: string, names: readonly string[]): string | undefined {
  return names.includes(name) ? name : names.find((other) => simplified(other) === simplified(name))
}

function shortestContaining(name: string, names: readonly string[]): string | undefined {
  const containing = names.filter((other) => simplified(other).includes(simplified(name)))
  return containing.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))[0]
}
