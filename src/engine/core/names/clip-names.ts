import picomatch from 'picomatch/posix'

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

/** Words that a pack adds to a clip's name without making it another motion. */
const DECORATION = /^(loop|cycle|fwd|forward|anim|\d+)$/

/** Whether `clip`, which `wanted` resolved to, may be another motion: `Sword_Idle` for `Idle`, but not `Jog_Fwd_Loop` for `Jog`. */
export function isGuess(wanted: string, clip: string, aliases: Record<string, string> = {}): boolean {
  // Blender puts the armature's name and a bar before a clip's own.
  const motion = (name: string): string =>
    simplified(name.slice(name.lastIndexOf('|') + 1))
      .split(/_|\.|(?<=\D)(?=\d)/)
      .filter((word) => !DECORATION.test(word))
      .join('')
  return findName(wanted, Object.keys(aliases)) === undefined && motion(wanted) !== motion(clip)
}

const ROOT_MOTION = /_(rm|root_?motion)$/
/** Godot names a scene's rest pose RESET. */
const STATIC_POSE = /(^|[^a-z])(t|a|rest|bind|ref|reference)_?pose$|^reset$/

/** The clips that a game plays: each once, less reference poses and the root-motion twins of other clips. */
export function clipLibrary(available: readonly string[]): string[] {
  const names = new Set(available.map(simplified))
  const isTwin = (name: string): boolean => ROOT_MOTION.test(name) && names.has(name.replace(ROOT_MOTION, ''))
  return [...new Set(available)].filter((name) => !isTwin(simplified(name)) && !STATIC_POSE.test(simplified(name)))
}

/** A pattern is a name, or a glob such as `Swim_*`. Letter case does not matter. */
export function matchesPattern(name: string, pattern: string): boolean {
  return (
    simplified(name) === simplified(pattern) ||
    picomatch.isMatch(name, pattern, { nocase: true, bash: true, dot: true })
  )
}

/** As `resolveClipName`, but it takes no guess. */
export function clipNamed(
  name: string,
  available: readonly string[],
  aliases: Record<string, string> = {},
): string | undefined {
  const clip = resolveClipName(name, available, aliases)
  return clip === undefined || isGuess(name, clip, aliases) ? undefined : clip
}

/** The motions that every game has. A garment must hold in them without its corrective shapes. `played` may hold guesses. */
export function basicClips(
  available: readonly string[],
  aliases: Record<string, string> = {},
  played: Record<string, { clip: string }> = {},
): string[] {
  return [...GAME_CLIPS.keys()].flatMap((name) => {
    const asked = findName(name, Object.keys(played))
    return asked ? played[asked].clip : (clipNamed(name, available, aliases) ?? [])
  })
}

function findName(name: string, names: readonly string[]): string | undefined {
  return names.includes(name) ? name : names.find((other) => simplified(other) === simplified(name))
}

function shortestContaining(name: string, names: readonly string[]): string | undefined {
  const containing = names.filter((other) => simplified(other).includes(simplified(name)))
  return containing.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))[0]
}
