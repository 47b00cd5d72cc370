/** The current garment's config under edit. Its text is the only state: forms, the 3D view and undo all change that. */
import { create } from 'zustand'
import { editorApi, type ResolvedDraft, type SavedText } from '../../shared/api/editor'
import type { Finding } from '../../shared/config/finding'
import type { Json, KeyPath } from '../../shared/config/json'
import { parseJsonc } from '../../shared/config/jsonc'
import { type ConfigLayer, type ConfigLayers, layersOf, withEdit } from '../../shared/config/origin'
import type { Config, QcMode } from '../../shared/config/schema'
import { InputError, type Problem, toProblem } from '../../shared/errors'
import { clientOf } from '../api/client'
import { type ChangedLines, changedLines } from './changed-lines'

/** Changes to one key that follow each other this closely are undone together. */
const TYPING_PAUSE_MS = 1000
const MOST_UNDOS = 200

export const editorClient = clientOf(editorApi)

export interface EditorState {
  configPath?: string
  /** Why the file could not be opened. */
  problem?: Problem
  /** Absent until the file is read. */
  saved?: SavedText
  text: string
  /** The hash of the file that the unsaved edits were made to. */
  baseHash: string
  isDirty: boolean
  /** The edits are from an earlier time in the app. */
  isRecovered: boolean
  past: string[]
  future: string[]
  /** Goes up when the text changes other than by typing, so that a field lets go of what it was showing. */
  epoch: number
  /** Absent while the text is not valid JSON. */
  layers?: ConfigLayers
  /** The mode of the preview; left out, the config's default. */
  mode?: QcMode
  findings: Finding[]
  /** The latest draft that could be resolved. */
  resolved?: ResolvedDraft
  isResolvedStale: boolean
  changed?: ChangedLines
  /** The latest valid draft, with defaults filled in and paths absolute. */
  config?: Config
}

const CLOSED: EditorState = {
  ...{ text: '', baseHash: '', isDirty: false, isRecovered: false, isResolvedStale: false },
  ...{ past: [], future: [], epoch: 0, findings: [] },
}

export const useConfigEditor = create<EditorState>(() => CLOSED)
const { getState, setState } = useConfigEditor

let lastEdit: { group?: string; atMs: number } = { atMs: 0 }
let previewCount = 0

/** The file was changed by someone else under unsaved edits. */
export function hasConflict({ isDirty, saved, baseHash }: EditorState): boolean {
  return isDirty && saved?.hash !== baseHash
}

/** Shows another config. Unsaved edits to this one wait in its draft. */
export async function openConfig(configPath: string | undefined): Promise<void> {
  previewCount++
  setState({ ...CLOSED, configPath, mode: getState().mode }, true)
  await reload()
}

/** Looks at the file again. Without unsaved edits the text follows it. */
export async function reload(): Promise<void> {
  const { configPath } = getState()
  if (!configPath) return
  const file = await editorClient.read({ configPath }).catch(toProblem)
  const state = getState()
  if (state.configPath !== configPath) return
  if (!('saved' in file)) return setState({ problem: file })
  const { saved, draft } = file
  setState({ problem: undefined })
  if (!state.saved) {
    const { text, baseHash } = draft ?? { text: saved.text, baseHash: saved.hash }
    show({ saved, text, baseHash, isRecovered: draft !== undefined, past: draft ? [saved.text] : [] })
  } else if (state.isDirty || saved.text === state.text) show({ saved })
  else show({ saved, text: saved.text, past: [], future: [], epoch: state.epoch + 1 })
}

function parsedLayers(text: string, parents: ConfigLayer[] = []): ConfigLayers | undefined {
  try {
    return layersOf(parseJsonc(text, ''), parents)
  } catch {
    // The preview reports the fault, with its line.
    return undefined
  }
}

/** Applies a change of the text or of the file, and brings everything that follows from them up to date. */
function show(change: Partial<EditorState>): void {
  const { text, saved, baseHash, isRecovered, resolved } = { ...getState(), ...change }
  const isDirty = text !== saved?.text
  const clean = isDirty ? { baseHash, isRecovered } : { baseHash: saved?.hash, isRecovered: false }
  const layers = parsedLayers(text, resolved?.parents)
  // The question goes out first, so that the host resolves while this thread draws.
  void refreshPreview(text, change.mode ?? getState().mode)
  setState({ ...change, ...clean, isDirty, layers })
}

async function refreshPreview(text: string, qc?: QcMode): Promise<void> {
  const { configPath } = getState()
  const count = ++previewCount
  if (!configPath) return
  const { findings, resolved } = await editorClient.preview({ configPath, text, qc })
  if (count !== previewCount) return
  if (!resolved) return setState({ findings, isResolvedStale: true })
  const { resolved: before, changed, config, layers } = getState()
  setState({
    ...{ findings, resolved, isResolvedStale: false },
    config: resolved.config ?? config,
    layers: layers && layersOf(layers.own, resolved.parents),
    changed: before && before.text !== resolved.text ? changedLines(before.text, resolved.text) : changed,
  })
}

function edit(change: Partial<EditorState>): void {
  show(change)
  const { configPath, text, baseHash, isDirty } = getState()
  if (!configPath) return
  void (isDirty ? editorClient.keepDraft({ configPath, text, baseHash }) : editorClient.dropDraft({ configPath }))
}

/** Replaces the text as one undoable step. Quick changes in one `group` make a single step. */
export function setText(text: string, group?: string): void {
  const { text: old, past, saved, epoch } = getState()
  if (text === old || !saved) return
  const continues = group !== undefined && group === lastEdit.group && Date.now() - lastEdit.atMs < TYPING_PAUSE_MS
  lastEdit = { group, atMs: Date.now() }
  const steps = continues && past.length > 0 ? past : [...past, old].slice(-MOST_UNDOS)
  edit({ text, past: steps, future: [], epoch: group === undefined ? epoch + 1 : epoch })
}

/** Changes the text by way of its keys, which needs it to be valid JSON. */
export function change(rewrite: (text: string, layers: ConfigLayers) => string, group?: string): void {
  const { text, layers } = getState()
  if (!layers) throw new InputError({ message: 'The config cannot be read.', fix: 'Mend its text in Config first.' })
  setText(rewrite(text, layers), group)
}

/** Sets a key in this file; `undefined` resets it to what is inherited. */
export function setValue(path: KeyPath, value: Json | undefined): void {
  change((text, layers) => withEdit(text, layers, path, value), value === undefined ? undefined : JSON.stringify(path))
}

export function undo(): void {
  const { text, past, future, epoch } = getState()
  lastEdit = { atMs: 0 }
  if (past.length > 0) edit({ text: past.at(-1), past: past.slice(0, -1), future: [text, ...future], epoch: epoch + 1 })
}

export function redo(): void {
  const { text, past, future, epoch } = getState()
  if (future.length > 0) edit({ text: future[0], past: [...past, text], future: future.slice(1), epoch: epoch + 1 })
}

/** Goes back to the file on disk. Undo brings the edits back. */
export function discardEdits(): void {
  setText(getState().saved?.text ?? '')
}

export function setMode(mode: QcMode): void {
  show({ mode })
}

let lastSave: Promise<unknown> = Promise.resolve()

/** Whether the edits are on disk. They are not if the file has changed there: the artist is then asked. */
export function save(): Promise<boolean> {
  const { configPath } = getState()
  const done = lastSave.then(() => configPath === getState().configPath && writeEdits())
  lastSave = done.catch(() => undefined)
  return done
}

async function writeEdits(): Promise<boolean> {
  const { configPath, text, baseHash, isDirty } = getState()
  if (!configPath || !isDirty) return true
  lastEdit = { atMs: 0 }
  const { isSaved, saved } = await editorClient.save({ configPath, text, baseHash })
  if (getState().configPath === configPath)
    edit(isSaved ? { saved, baseHash: saved.hash, isRecovered: false } : { saved })
  return isSaved
}

/** Settles a conflict in favour of the edits. Undo brings the other version back. */
export function saveOverDisk(): Promise<boolean> {
  const { saved, past } = getState()
  if (saved) edit({ baseHash: saved.hash, past: [...past, saved.text] })
  return save()
}
