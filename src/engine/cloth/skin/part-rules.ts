import picomatch from 'picomatch/posix'
import type { PartConfig, Region } from '../../../shared/config/parts'
import { InputError } from '../../../shared/errors'
import type { Rig, Skin, Vec3 } from '../../../shared/model'
import { isInRegion } from '../../core/geometry/region'
import { didYouMean } from '../../core/names/nearest'

/** A part's skinning settings, with bone names turned into rig nodes. */
export interface PartRules {
  mode: 'auto' | 'surface' | 'skirt' | 'rigid' | 'source'
  /** The bone that a `rigid` part is bound to. */
  bone: number
  /** The source's bones and weights for one vertex, when the mode is `source`. */
  given?: Skin
  /** For each rig node, the node that takes its weight: itself, or its nearest relative that is not excluded. */
  heirs: number[]
  excludesBones: boolean
  locks: Region[]
}

export function partRules(
  name: string,
  config: Pick<PartConfig, 'weights' | 'exclude_bones' | 'lock' | 'replaces_skin'>,
  rig: Rig,
): PartRules {
  const bonesNamed = (pattern: string, key: string): number[] => {
    const exact = rig.joints.filter((node) => rig.names[node] === pattern)
    const matches =
      exact.length > 0 || pattern === ''
        ? exact
        : rig.joints.filter((node) => picomatch.isMatch(rig.names[node], pattern, { nocase: true }))
    if (matches.length > 0) return matches
    const names = rig.joints.map((node) => rig.names[node])
    throw new InputError({
      place: `parts.${name}.${key}`,
      message: `The body has no bone ${pattern}.`,
      fix: didYouMean(pattern, names),
    })
  }
  const excluded = new Set(config.exclude_bones.flatMap((pattern) => bonesNamed(pattern, 'exclude_bones')))
  const allowed = rig.joints.filter((node) => !excluded.has(node))
  if (allowed.length === 0) {
    throw new InputError({
      place: `parts.${name}.exclude_bones`,
      message: 'Every bone is excluded.',
      fix: 'Leave at least one.',
    })
  }
  const rules = {
    heirs: heirsAmong(allowed, rig),
    excludesBones: excluded.size > 0,
    // A part that replaces the skin has none to clear, and an empty region is all of it.
    locks: config.replaces_skin ? [{}] : config.lock,
  }
  const { weights } = config
  if (weights === 'auto' || weights === 'surface' || weights === 'skirt' || weights === 'source')
    return { ...rules, mode: weights, bone: -1 }
  return { ...rules, mode: 'rigid', bone: bonesNamed(weights.slice('rigid:'.length), 'weights')[0] }
}

/**
 * Merges the rules of two parts for their seam: the first part's, with the other's locks and, if any bone is left, its
 * exclusions.
 */
export function seamRules(first: PartRules, other: PartRules, rig: Rig): PartRules {
  const allowed = rig.joints.filter((node) => first.heirs[node] === node && other.heirs[node] === node)
  const exclusions = other.excludesBones &&
    allowed.length > 0 && { heirs: heirsAmong(allowed, rig), excludesBones: true }
  return { ...first, ...exclusions, locks: [...first.locks, ...other.locks] }
}

/** Whether the cloth at a point must keep its shape and weights. */
export function isLockedAt({ mode, locks }: PartRules, point: Vec3): boolean {
  return mode === 'rigid' || locks.some((region) => isInRegion(point, region))
}

function heirsAmong(allowed: number[], rig: Rig): number[] {
  const heirOf = (node: number): number =>
    node < 0 ? Math.min(...allowed) : allowed.includes(node) ? node : heirOf(rig.parents[node])
  return rig.names.map((_, node) => heirOf(node))
}
