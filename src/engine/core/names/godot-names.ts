/** Godot's importer changes a node whose name has one of these endings, in any letter case. */
const NODE_SUFFIX = suffixes('noimp|convcolonly|convcol|colonly|col|rigid|occonly|occ|navmesh|vehicle|wheel')
const MATERIAL_SUFFIX = suffixes('alpha|vcol')

/** Godot looks past a trailing number, as in `Shirt_col.001`, and after a `$` it takes the word anywhere. */
function suffixes(words: string): RegExp {
  return new RegExp(`[-_](${words})(?=[\\d\\s_.:@/"%]*$)|\\$(${words})`, 'i')
}

/** What Godot would do to a node, or to a bone, because of the node's name. */
export function nodeNameFault(name: string, bones: string[]): string | undefined {
  const suffix = NODE_SUFFIX.exec(name)?.[0]
  if (suffix) return `Godot converts or deletes ${name}, because of its ${suffix}. Rename the part.`
  return bones.includes(name) ? `${name} is also a bone, which Godot would rename. Rename the part.` : undefined
}

export function materialNameFault(name: string): string | undefined {
  const suffix = MATERIAL_SUFFIX.exec(name)?.[0]
  return suffix && `Godot changes the material ${name}, because of its ${suffix}. Rename it in the source.`
}
