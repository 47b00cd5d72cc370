/** G8's rules on the GLBs themselves: that they are there as spelt, and what Godot will make of their names. */
import { basename, join } from 'node:path'
import type { GateFailure } from '../../../shared/reports'
import { materialNameFault, nodeNameFault } from '../../core/names/godot-names'
import { namesIn } from '../../io/files/atomic'
import { portablePath } from '../../io/files/portable-path'
import { someNames } from '../../io/gltf/bone-names'
import { type DependOn, nodeName, withGltf } from '../../io/gltf/file'
import type { Asset } from './project'

export interface GlbNames {
  bones: string[]
  /** The names of the nodes that are not bones. */
  nodes: string[]
  materials: string[]
}

export function readNames(path: string, dependOn?: DependOn): Promise<GlbNames> {
  return withGltf(path, dependOn, (file) => {
    const { skins = [], nodes = [], materials = [] } = file.json
    const joints = new Set(skins.flatMap((skin) => skin.joints))
    return {
      bones: [...joints].map((joint) => nodeName(file, joint)),
      nodes: nodes.flatMap((_, node) => (joints.has(node) ? [] : [nodeName(file, node)])),
      materials: materials.map(({ name = '' }) => name),
    }
  })
}

/**
 * Checks that a file exists, with the same letter case from `base` down. Windows ignores case, and a packed game does
 * not.
 */
export function pathFault({ slot, path }: Asset, base: string): GateFailure | undefined {
  let folder = base
  for (const name of portablePath(base, path).split('/')) {
    if (name !== '..' && !/^[a-z]:$/i.test(name)) {
      const same = namesIn(folder).filter((other) => other.normalize().toLowerCase() === name.normalize().toLowerCase())
      const other = same.find((candidate) => candidate.normalize() !== name.normalize())
      if (same.length === 0) return { part: slot, rule: 'missing', detail: `${path} is missing. Run export.` }
      if (other)
        return {
          part: slot,
          rule: 'case',
          detail: `The config spells "${name}", but the disk has "${other}" in ${folder}. Spell them alike.`,
        }
    }
    folder = /^[a-z]:$/i.test(name) ? `${name}\\` : join(folder, name)
  }
  return undefined
}

export function nameFaults({ slot, path }: Asset, { bones, nodes }: GlbNames, wearerBones: string[]): GateFailure[] {
  const fault = (rule: string, detail: string): GateFailure => ({ part: slot, rule, detail })
  const lacking = bones.filter((bone) => !wearerBones.includes(bone))
  const faults = nodes.flatMap((node) => nodeNameFault(node, bones) ?? []).map((detail) => fault('name', detail))
  if (bones.length === 0)
    faults.push(fault('bones', `${basename(path)} has no skin, so it would not follow the wearer.`))
  if (lacking.length > 0)
    faults.push(
      fault(
        'bones',
        `The wearer lacks ${someNames(lacking)}. Godot matches names exactly, and binds a miss to the root.`,
      ),
    )
  return faults
}

/**
 * Warns of material names with a suffix that Godot acts on. They are not failures, since the artist may have meant
 * them.
 */
export function materialWarnings({ materials }: GlbNames): string[] {
  return materials.flatMap((name) => materialNameFault(name) ?? [])
}
