/** The ways of giving a pattern, and the edit that changes from one to another. */
import { isObject, type Json, type JsonObject } from '../../shared/config/json'
import { parseJsonc } from '../../shared/config/jsonc'
import { isOurForm, isTemplateName, type TemplateName } from '../../shared/config/md'
import { layersOf, withEdit, withRemoval } from '../../shared/config/origin'
import { change } from '../config-editor/store'
import { editorClient } from '../state/unsaved'
import { shellClient } from '../state/workspace'
import type { Option } from '../ui/button'

export type PatternKind = TemplateName | 'pattern' | 'panels'

/** What a new garment can start from. */
export const STARTING_KINDS: Option<TemplateName | 'pattern'>[] = [
  { id: 'skirt', label: 'Skirt' },
  { id: 'strip_skirt', label: 'Strip skirt (piupiu)' },
  { id: 'bodice', label: 'Bodice (pari)' },
  { id: 'tshirt', label: 'T-shirt' },
  { id: 'dress', label: 'Dress' },
  { id: 'trousers', label: 'Trousers' },
  { id: 'cape', label: 'Cape' },
  { id: 'pattern', label: 'GarmentCode file' },
]

export const PATTERN_KINDS: Option<PatternKind>[] = [...STARTING_KINDS, { id: 'panels', label: 'Written-out panels' }]

const FORM_KEYS = ['template', 'params', 'pattern', 'pattern_scale', 'panels', 'seams']

const OUTLINE = [
  [-0.36, 0],
  [0.36, 0],
  [0.19, 0.55],
  [-0.19, 0.55],
]

/** A two-panel skirt to start from. */
const FIRST_PANELS: JsonObject = {
  panels: {
    front: { outline: OUTLINE, elastic: { 2: 0.9 }, on: 'hips', side: 'front' },
    back: { outline: OUTLINE, elastic: { 2: 0.9 }, on: 'hips', side: 'back' },
  },
  seams: [
    { a: ['front', 1], b: ['back', 3] },
    { a: ['front', 3], b: ['back', 1] },
  ],
}

export function kindOf(md: Json | undefined): PatternKind | undefined {
  if (!isObject(md) || !isOurForm(md)) return undefined
  if (isTemplateName(md.template)) return md.template
  return typeof md.pattern === 'string' ? 'pattern' : 'panels'
}

export function pickSpecification(): Promise<string | undefined> {
  return shellClient.pick({ kind: 'file', title: 'Choose a GarmentCode specification', extensions: ['json'] })
}

/** One step to undo. A GarmentCode file is asked for first, and without one nothing changes. */
export async function chooseKind(kind: PatternKind): Promise<void> {
  if (kind !== 'pattern') return replaceForm(kind === 'panels' ? FIRST_PANELS : { template: kind })
  const path = await pickSpecification()
  if (path) replaceForm({ pattern: await editorClient.portablePath({ path }) })
}

function replaceForm(keys: JsonObject): void {
  change((first, { parents }) => {
    const layersIn = (text: string) => layersOf(parseJsonc(text, ''), parents)
    const cleared = FORM_KEYS.reduce((text, key) => withRemoval(text, layersIn(text), ['md', key]), first)
    return Object.entries(keys).reduce(
      (text, [key, value]) => withEdit(text, layersIn(text), ['md', key], value),
      cleared,
    )
  })
}
