/** Godot's importer takes these endings of a name as orders, in any letter case. */
const NODE_SUFFIX = /[-_$](noimp|col|convcol|colonly|convcolonly|rigid|occ|occonly|navmesh|vehicle|wheel)$/i
const MATERIAL_SUFFIX = /[-_$](alpha|vcol)$/i

/** What Godot would do to a node, or to a bone, because of the node's name. */
export function nodeNameFault(name: string, bones: string[]): string | undefined {
  const suffix = NODE_SUFFIX.exec(name)?.[0]
  if (suffix) return `Godot converts or deletes ${name}, as it ends in ${suffix}. Rename the part.`
  return bones.includes(name) ? `${name} is also a bone, which Godot would rename. Rename the part.` : undefined
}

export function materialNameFault(name: string): string | undefined {
  const suffix = MATERIAL_SUFFIX.exec(name)?.[0]
  return suffix && `Godot changes the material ${name}, as it ends in ${suffix}. Rename it in the source.`
}
