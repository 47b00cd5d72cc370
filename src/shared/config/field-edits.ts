/**
 * What the form's fields show and write. Most stand for one key. A few stand for several, so that what is typed takes
 * effect: a part's triangles and its budget, and the keys that a QC mode would otherwise override.
 */
import { ALL_CLIPS, asList } from './fields'
import { type Json, type KeyPath, valueAt } from './json'
import { parseJsonc } from './jsonc'
import { type ConfigLayers, layersOf, type Origin, originOf, pinList, withEdit } from './origin'
import { PROFILE_KEYS, type ProfileKey, pinnedKey, QC_MODES, QC_PROFILES, type QcMode } from './qc'

type Edit = [path: KeyPath, value: Json | undefined]

const CLIPS = 'expect.penetration.clips'
const PACKS = 'expect.penetration.anim_pack'
const given = ({ merged }: ConfigLayers, path: KeyPath): Json | undefined => valueAt(merged, path) ?? undefined

/** The budget that the Triangles field of a part also stands for. */
export function budgetPathOf(path: KeyPath): KeyPath | undefined {
  return path.length === 3 && path[0] === 'parts' && path[2] === 'tris'
    ? ['expect', 'budget', path[1], 'tris']
    : undefined
}

const profileKeyOf = (path: KeyPath): ProfileKey | undefined => PROFILE_KEYS.find((key) => key === path.join('.'))

const isPinned = (layers: ConfigLayers, key: ProfileKey): boolean =>
  [given(layers, ['qc', 'pin'])].flat().some((pin) => pinnedKey(String(pin)) === key)

/** A key's value in a QC mode, if the mode decides it. The packs that a mode names may not exist, so they are left out. */
function inMode(layers: ConfigLayers, key: ProfileKey, mode: QcMode): Origin | undefined {
  if (isPinned(layers, key)) return undefined
  const path = ['qc', mode, ...key.split('.')]
  if (given(layers, path) !== undefined) return originOf(layers, path)
  return key === PACKS ? undefined : { from: 'default', value: QC_PROFILES[key][mode] }
}

export interface FieldState extends Origin {
  /** What light QC uses in place of the value, which is deep QC's. */
  inLightQc?: Json
  /** A budget that differs from the part's triangles. */
  budget?: number
}

export function fieldState(layers: ConfigLayers, path: KeyPath): FieldState {
  const key = profileKeyOf(path)
  if (key)
    return {
      ...(inMode(layers, key, 'deep') ?? originOf(layers, path)),
      inLightQc: inMode(layers, key, 'light')?.value,
    }
  const budgetPath = budgetPathOf(path)
  const budget = budgetPath && given(layers, budgetPath)
  if (!budgetPath || typeof budget !== 'number') return originOf(layers, path)
  if (given(layers, path) === undefined) return originOf(layers, budgetPath)
  return { ...originOf(layers, path), budget: budget === given(layers, path) ? undefined : budget }
}

/** Sets a field in the config's own text; `undefined` resets it to what is inherited. */
export function withFieldEdit(text: string, layers: ConfigLayers, path: KeyPath, value: Json | undefined): string {
  const [key, budgetPath] = [profileKeyOf(path), budgetPathOf(path)]
  let edits: Edit[] = [[path, value]]
  if (key === CLIPS && !isPinned(layers, key)) edits = clipEdits(layers, value)
  else if (key) edits = pinningEdits(layers, key, value)
  else if (budgetPath) edits = triangleEdits(layers, path, budgetPath, value)
  return edits.reduce(
    (edited, [at, next]) => withEdit(edited, layersOf(parseJsonc(edited, ''), layers.parents), at, next),
    text,
  )
}

/** The budget follows the triangles. One that was set higher on purpose stays, until the triangles pass it. */
function triangleEdits(layers: ConfigLayers, path: KeyPath, budgetPath: KeyPath, value: Json | undefined): Edit[] {
  const [tris, budget] = [given(layers, path), given(layers, budgetPath)]
  if (typeof budget !== 'number') return [[path, value]]
  if (tris === undefined) return [[budgetPath, value]]
  const follows = budget === tris || (typeof value === 'number' && value > budget)
  return follows
    ? [
        [path, value],
        [budgetPath, value],
      ]
    : [[path, value]]
}

/** The list is deep QC's. Light QC stays a quick look, but gains each clip that is added and loses each that is removed. */
function clipEdits(layers: ConfigLayers, value: Json | undefined): Edit[] {
  const [deepPath, lightPath] = (['deep', 'light'] as const).map((mode) => ['qc', mode, ...CLIPS.split('.')])
  if (value === undefined)
    return [
      [deepPath, undefined],
      [lightPath, undefined],
    ]
  const [deep, light, next] = [inMode(layers, CLIPS, 'deep')?.value, inMode(layers, CLIPS, 'light')?.value, value].map(
    (clips) => asList(clips as string[]),
  )
  const added = next.filter((clip) => !deep.includes(clip) && clip !== ALL_CLIPS)
  const kept = light.filter((clip) => next.includes(clip) || !deep.includes(clip))
  const quick = [...new Set([...kept, ...added])]
  const edits: Edit[] = [[deepPath, value]]
  if (quick.join() !== light.join()) edits.push([lightPath, quick.length > 0 ? quick : next.slice(0, 1)])
  // Without this block, no clip is checked at all.
  if (given(layers, ['expect', 'penetration']) === undefined) edits.push([['expect', 'penetration'], {}])
  return edits
}

/** A value is pinned, so that both QC modes use it. A reset gives the key back to the modes. */
function pinningEdits(layers: ConfigLayers, key: ProfileKey, value: Json | undefined): Edit[] {
  const path = key.split('.')
  const isPinnedAbove = isPinned({ ...layers, merged: layers.inherited }, key)
  const isWanted = value !== undefined || isPinnedAbove
  const ofModes = QC_MODES.map((mode) => ['qc', mode, ...path]).filter((at) => valueAt(layers.own, at) !== undefined)
  const edits: Edit[] = [[path, value], ...ofModes.map((at): Edit => [at, undefined])]
  if (isWanted === isPinned(layers, key)) return edits
  const pins = pinList(layers, key, isWanted)
  const isAsInherited = pins.join() === [valueAt(layers.inherited, ['qc', 'pin']) ?? []].flat().join()
  return [...edits, [['qc', 'pin'], isAsInherited ? undefined : pins]]
}
