/** Which keys the form leads with. Every other key is under "More settings". */
import { type KeyPath, samePath, valueAt } from '../../../shared/config/json'
import type { ConfigLayers } from '../../../shared/config/origin'

const paths = (...keys: string[]): KeyPath[] => keys.map((key) => key.split('.'))

export const GARMENT_KEYS = paths('source', 'body', 'wear_over', 'bake')
export const MOTION_KEYS = paths(
  'expect.penetration.clips',
  'expect.penetration.anim_pack',
  'skin.repair',
  'skin.correctives',
)
/** These have sections of their own. */
export const LEADING_BLOCKS = paths('parts', 'export')
export const LEADING_PART_KEYS: KeyPath = ['tris', 'slot', 'offset_mm', 'weights', 'swing']

/** The last key of the path under which a block's "More settings" is remembered as open or closed. */
export const MORE = '…'

export const isLeading = (path: KeyPath): boolean =>
  [...GARMENT_KEYS, ...MOTION_KEYS, ...LEADING_BLOCKS].some((leading) => samePath(leading, path))

/** A part's budget has no field of its own, since the part's Triangles sets it. */
export function isPartBudget(layers: ConfigLayers | undefined, path: KeyPath): boolean {
  const isBudget = samePath(path, ['expect', 'budget', path[2], 'tris'])
  return isBudget && Boolean(valueAt(layers?.merged, ['parts', path[2]]))
}

/** The sections that must be open for a key's field to show. */
export function sectionsRound(path: KeyPath): KeyPath[] {
  const blocks = path.map((_, depth) => path.slice(0, depth + 1))
  if (path[0] === 'parts') return LEADING_PART_KEYS.includes(path[2]) ? blocks : [...blocks, ['parts', path[1], MORE]]
  return blocks.some(isLeading) ? [['Garment'], ['Motion'], ...blocks] : [[MORE], [], ...blocks]
}
