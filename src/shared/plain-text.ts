/** Rewords the engine's sentences for the app: ids of gates, frames and config keys become the names on its screens. */
import { isObject, type Json, type KeyPath } from './config/json'
import { childShape, configShape, isBlock, type Shape, shapeAt } from './config/shape'
import type { StepId } from './events'
import { boneName, clipName, frameName, STEP_NAMES, stepName } from './plain-names'
import type { InputChange } from './status'

/** A key as the Config tab titles it, with what it belongs to: `parts.Skirt.offset_mm` is "Gap to skin of Skirt". */
export function settingName(path: KeyPath): string {
  // The form has one field for a part's triangles and its budget.
  if (path[1] === 'budget' && path[3] === 'tris') return settingName(['parts', path[2], 'tris'])
  const steps = path.map((key, depth) => ({
    key: String(key),
    title: shapeAt(path.slice(0, depth + 1))?.title,
    isNamed: shapeAt(path.slice(0, depth))?.kind === 'record',
  }))
  const [last, parent] = [steps.at(-1), steps.at(-2)]
  if (!last) return 'The config'
  if (last.isNamed) return `${last.key} in ${settingName(path.slice(0, -1))}`
  if (!last.title) return path.join('.')
  const owner = steps.findLast(({ isNamed }) => isNamed)?.key
  if (owner) return `${last.title} of ${owner}`
  return parent?.title && titleUses().get(last.title) !== 1 ? `${last.title} in ${parent.title}` : last.title
}

function* keysUnder(shape: Shape): Generator<[key: string, shape: Shape]> {
  if (!isBlock(shape)) return
  if ('item' in shape) yield* keysUnder(shape.item)
  if (shape.kind !== 'object') return
  for (const [key, child] of Object.entries(shape.keys)) {
    yield [key, child]
    // The keys under `qc` repeat others.
    if (key !== 'qc') yield* keysUnder(child)
  }
}

let uses: Map<string | undefined, number> | undefined

/** How many keys have each title. */
function titleUses(): Map<string | undefined, number> {
  if (uses) return uses
  uses = new Map()
  for (const [, { title }] of keysUnder(configShape)) uses.set(title, (uses.get(title) ?? 0) + 1)
  return uses
}

export const RIGID = 'rigid:'

/** The values of a part's `weights`. A bone's name follows `RIGID`. */
export const WEIGHTS_NAMES: Record<string, string> = {
  auto: 'Automatic',
  surface: 'Follows the nearest skin',
  skirt: 'Hangs from both legs',
  source: "The mesh's own",
  [RIGID]: 'Pinned to one bone',
}

function weightsText(weights: string): string {
  if (weights.startsWith(RIGID)) return `Pinned to ${boneName(weights.slice(RIGID.length))}`
  return Object.hasOwn(WEIGHTS_NAMES, weights) ? WEIGHTS_NAMES[weights] : weights
}

function valueText(value: Json, path: KeyPath): string {
  const shape = shapeAt(path)
  if (Array.isArray(value)) return value.map((item) => valueText(item, path)).join(', ') || 'nothing'
  if (typeof value === 'boolean') return value ? 'on' : 'off'
  if (typeof value === 'number') {
    if (path.at(-1) === 'lods') return value.toLocaleString('en', { style: 'percent', maximumFractionDigits: 1 })
    return [value.toLocaleString('en', { maximumFractionDigits: 6 }), shape?.unit].filter(Boolean).join(' ')
  }
  if (typeof value !== 'string') return value === null ? 'open' : 'its own settings'
  if (path.at(-1) === 'weights') return weightsText(value)
  return /clips$/.test(String(path.at(-1))) ? clipName(value) : value
}

/** A setting's value as the Config tab shows it, or nothing if it is not set. */
export function settingText(path: KeyPath, value: Json | undefined): string | undefined {
  return value === undefined || value === null ? undefined : valueText(value, path)
}

/** One thing that has changed since a run, such as "Gap to skin of Skirt went from 4 mm to 6 mm". */
export function changeText({ text, setting }: InputChange): string {
  if (!setting) return plainText(text)
  const { path, before, now } = setting
  if (path[0] === 'game_dir') return "The game's folder changed"
  const name = settingName(path)
  if (now === null) return `${name} was ${before === true ? 'turned off' : 'removed'}`
  if (typeof now === 'boolean') return `${name} was turned ${now ? 'on' : 'off'}`
  if (before === null) return isObject(now) ? `${name} was added` : `${name} was set to ${valueText(now, path)}`
  if (isObject(before) || isObject(now)) return `${name} changed`
  if (Array.isArray(before) && Array.isArray(now) && shapeAt(path)?.kind !== 'tuple') {
    if ([...before, ...now].some(isObject)) return `${name} changed`
    const only = (these: Json[], others: Json[]): Json[] => these.filter((item) => !others.includes(item))
    const sides = Object.entries({ gained: only(now, before), lost: only(before, now) })
    const phrases = sides.flatMap(([verb, items]) => (items.length > 0 ? `${verb} ${valueText(items, path)}` : []))
    return `${name} ${phrases.join(' and ') || 'changed order'}`
  }
  return `${name} went from ${valueText(before, path)} to ${valueText(now, path)}`
}

const STEP_IDS = Object.keys(STEP_NAMES).join('|')
const stepOf = (label: string): string => stepName(label.toLowerCase() as StepId)

/** Matches where a word stands alone, and is no piece of a path, a file's name or a longer word. */
const alone = (pattern: string): RegExp => new RegExp(`(?<![\\w./\\\\-])(?:${pattern})(?![\\w/\\\\-]|\\.\\w)`, 'g')

function keyName(mention: string): string {
  const path = mention.replaceAll('"', '').split('.')
  if (path.length > 1 || childShape(configShape, path[0]))
    return shapeAt(path)?.title ? `“${settingName(path)}”` : mention
  const title = [...keysUnder(configShape)].find(([key]) => key === path[0])?.[1].title
  return title && /[_"]/.test(mention) ? `“${title}”` : mention
}

/** Rewords a key with its value, such as `"bake": true`. An example of several keys is left for the text of a config. */
function keyWithValue(mention: string): string {
  const [key, value] = mention.split(/: (.*)/s)
  const name = keyName(key)
  if (name === key) return mention
  return value.startsWith('{') ? `${name} in the Config tab` : `${name} to ${value === 'true' ? 'on' : value}`
}

const eachOf =
  (nameOf: (id: string) => string) =>
  (list: string): string =>
    list.replace(/[^\s,]+/g, (word) => (/[_:|]/.test(word) ? nameOf(word) : word))

const REWORDINGS: [RegExp, (match: string) => string][] = [
  [/[^\s,;:([]+\[[^\]]+\]@\d+(?:\.\d+)?|Synthetic:\w+/g, frameName],
  [/(?<=under the garment(?: still)? \()[^)]+/g, eachOf(boneName)],
  [/^.+(?= leaves? the bones under)|(?<=, so )\S+(?= was taken as a guess)|(?<=[Tt]he clip )\w+/g, eachOf(clipName)],
  [/(?<=bones that we recognise for )[\w, ]+/g, (poses) => poses.split(', ').map(frameName).join('; ')],
  [new RegExp(`(?<=ended before )(?:${STEP_IDS})\\b`, 'g'), (id) => `“${stepOf(id)}”`],
  [/,? or with(?: "garment [^"]+"| --[a-z-]+| the variable [A-Z_]+|: garment .+)(?=\.$)/g, () => ''],
  [/made on other inputs than \w+ has now/g, () => 'made before this change'],
  [/give the part "swing": true/g, () => 'turn on “Swing” in the Config tab'],
  [/(?<=(?:set|add|with) )"[a-z_]+": (?:true|"\w+"|\{[^{}]*\})/g, keyWithValue],
  [alone('(?<!\\()G[1-35-8]'), stepOf],
  // These ids are also plain words, so they are taken for ids only where a verdict or a range has them.
  [
    alone(`(?:${STEP_IDS})(?=(?:, [\\w ()]+)* (?:failed|waived|passed|stopped|has not run|has a new result)\\b)`),
    stepOf,
  ],
  [alone(`(?:${STEP_IDS})(?=(?: to (?:${STEP_IDS}))? only(?:;|$))`), stepOf],
  [alone('(?<!you mean )"[a-z_.]+"(?!:)|(?<!")[a-z]+[_.][\\w.]*[a-z\\d]'), keyName],
]

/** A sentence of the engine's in the app's words. What it does not recognise stays as it is. */
export function plainText(text: string): string {
  return REWORDINGS.reduce((reworded, [pattern, reword]) => reworded.replace(pattern, (match) => reword(match)), text)
}
