/** The real values that a key could take: clips of the packs, islands of the census, other configs. */

import { useEffect } from 'react'
import { create } from 'zustand'
import type { Choices } from '../../shared/api/editor'
import { type JsonObject, type KeyPath, keysAt } from '../../shared/config/json'
import { PROFILE_KEYS, shortPin } from '../../shared/config/qc'
import { entriesOf } from '../../shared/config/shape'
import { clipName } from '../../shared/plain-names'
import { editorClient } from '../state/unsaved'
import { useConfigEditor } from './store'

const NONE: Choices = { configs: [], packs: [], clips: [], clipMatches: [] }
const SETTLE_MS = 150

export const useChoices = create<Choices>(() => NONE)

const isAboutClips = (path: KeyPath): boolean => /clips$|^clip_aliases$|^anim_pack$/.test(String(path.at(-1)))

/** Loads the choices, and again when the garment's files or its packs and clips change. */
export function useChoicesOf(revision: number): void {
  const configPath = useConfigEditor((state) => state.configPath)
  const clipKeys = useConfigEditor(({ layers }) => {
    const entries = layers && [...entriesOf(layers.merged)].filter(({ path }) => isAboutClips(path))
    return entries && JSON.stringify([revision, entries.map(({ value }) => value)])
  })
  useEffect(() => (configPath ? () => useChoices.setState(NONE, true) : undefined), [configPath])
  useEffect(() => {
    if (!configPath || !clipKeys) return
    let isWanted = true
    const timer = setTimeout(async () => {
      const choices = await editorClient.choices({ configPath, text: useConfigEditor.getState().text })
      if (isWanted) useChoices.setState(choices, true)
    }, SETTLE_MS)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [configPath, clipKeys])
}

export interface FieldSuggestion {
  value: string
  /** Shown in place of the value. */
  label?: string
  hint?: string
}

type Source = (choices: Choices, config: JsonObject) => FieldSuggestion[]

const plain = (values: string[]): FieldSuggestion[] => values.map((value) => ({ value }))
const packClips: Source = ({ clips }) =>
  clips.map(({ name, pack }) => ({ value: name, label: clipName(name), hint: pack }))
const parts: Source = (_choices, config) => plain(keysAt(config, ['parts']))
const islands: Source = ({ census }) =>
  (census?.islands ?? []).map(({ index, tris, groups }) => ({
    value: String(index),
    hint: [...groups.slice(0, 2), `${tris} triangles`].join(', '),
  }))

/** By the dotted path of the key. The first match counts. */
const SOURCES: [RegExp, Source][] = [
  [/^(extends|wear_over)$/, ({ configs }) => plain(configs)],
  [/anim_pack$/, ({ packs }) => plain(packs)],
  [
    /clips$/,
    // A clip that the config already knows by a short name is offered under that name alone.
    (choices, config) =>
      packClips(choices, config).map((suggestion) => ({
        ...suggestion,
        value: choices.clipMatches.find(({ clip }) => clip === suggestion.value)?.wanted ?? suggestion.value,
      })),
  ],
  [/clip_aliases\..+$/, packClips],
  [/clip_aliases$/, () => plain(['Idle', 'Walk', 'Dance'])],
  [/^parts\..+\.islands$/, islands],
  [/^parts\..+\.groups$/, ({ census }) => plain([...(census?.groups ?? []), ...(census?.materials ?? [])])],
  [/^parts\..+\.slot$/, () => plain(['Head', 'Body', 'Arms', 'Legs', 'Feet'])],
  [/^export\.gender$/, () => plain(['Female', 'Male'])],
  [/^expect\.islands\.mapped$/, (choices, config) => [...islands(choices, config), ...parts(choices, config)]],
  [/^expect\.(budget|penetration\.(ignore_parts|gape(\..+\.parts)?))$/, parts],
  [/^qc\.pin$/, () => plain(PROFILE_KEYS.map(shortPin))],
  [/^gates$/, () => plain(['g1', 'g2', 'g5', 'g8'])],
]

/** Gives the values to offer for a key, each once, at the moment that they are asked for. */
export function suggesterFor(path: KeyPath): (() => FieldSuggestion[]) | undefined {
  const source = SOURCES.find(([pattern]) => pattern.test(path.join('.')))?.[1]
  if (!source) return undefined
  return () => {
    const all = source(useChoices.getState(), useConfigEditor.getState().layers?.merged ?? {})
    return [...new Map(all.map((suggestion) => [suggestion.value, suggestion])).values()]
  }
}
