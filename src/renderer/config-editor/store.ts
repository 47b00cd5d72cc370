/** The current garment's config under edit. Its text is the only state: forms, the 3D view and undo all change that. */
import { create } from 'zustand'
import { type Draft, MOST_UNDOS, type ResolvedDraft, type SavedText } from '../../shared/api/editor'
import type { KeyConflict, MergeSide } from '../../shared/config/draft'
import type { Finding } from '../../shared/config/finding'
import { type Json, type KeyPath, samePath } from '../../shared/config/json'
import { parseJsonc } from '../../shared/config/jsonc'
import { type ConfigLayer, type ConfigLayers, layersOf, withEdit } from '../../shared/config/origin'
import type { Config, QcMode } from '../../shared/config/schema'
import { InputError, type Problem, toProblem } from '../../shared/errors'
import { editorClient, noteKept } from '../state/unsaved'
import { clearErrors } from '../ui/toasts'
import { type ChangedLines, changedLines } from './changed-lines'
import { type Followed, loadFollower, readDraft, type SaveOutcome, saveClosedDraft, storedForm } from './drafts'

/** Changes to one key that follow each other this closely are undone together. */
const TYPING_PAUSE_MS = 1000
/** How many times a save merges and tries again, when the file keeps changing under it. */
const SAVE_TRIES = 3

export interface EditorState extends Draft {
  configPath?: string
  /** Why the file could not be opened. */
  problem?: Problem
  /** Absent until the file is read. */
  saved?: SavedText
  /** Present while the file has changed in a way that cannot be merged with the unsaved edits. */
  conflicts?: KeyConflict[]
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
let found: Record<'inText' | 'inInputs', Finding[]> = { inText: [], inInputs: [] }
let lastFileTask: Promise<unknown> = Promise.resolve()

/** Reads and saves take turns, so that each starts from what the one before it left. */
export function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
  const done = lastFileTask.then(task)
  lastFileTask = done.catch(() => undefined)
  return done
}

/** Shows another config. This one's unsaved edits and undo history wait in its draft. */
export async function openConfig(configPath: string | undefined): Promise<void> {
  previewCount++
  found = { inText: [], inInputs: [] }
  lastEdit = { atMs: 0 }
  setState({ ...CLOSED, configPath, mode: getState().mode }, true)
  await reload()
}

/** Looks at the file again, and merges what has changed there into the text. */
export function reload(): Promise<void> {
  return inTurn(async () => {
    const { configPath, saved: known } = getState()
    if (!configPath) return
    try {
      if (known) await follow(configPath, (await editorClient.read({ configPath })).saved)
      else await takeStoredDraft(configPath)
    } catch (error) {
      if (getState().configPath === configPath) setState({ problem: toProblem(error) })
    }
  })
}

async function takeStoredDraft(configPath: string, isRecovered = true): Promise<void> {
  const followed = await readDraft(configPath)
  if (getState().configPath !== configPath) return
  const { draft, saved } = followed
  const past = draft.past?.length || draft.text === saved.text ? draft.past : [saved.text]
  show({ ...stateOf({ ...followed, draft: { ...draft, past } }), isRecovered })
}

/** Brings the text up to date with the file. Conflicts are settled for `winner`, or put to the artist. */
async function follow(configPath: string, saved: SavedText, winner?: MergeSide): Promise<void> {
  const follower = saved.hash === getState().baseHash ? undefined : await loadFollower()
  const state = getState()
  if (state.configPath !== configPath || !state.saved) return
  if (!follower) return show({ saved, conflicts: undefined, problem: undefined })
  const { text, baseHash, baseText, past, future } = state
  const draft = { text, baseHash, baseText, past, future }
  const followed = stateOf(follower(draft, saved, winner))
  const loser = winner && follower(draft, saved, winner === 'mine' ? 'theirs' : 'mine').draft.text
  keep(loser ? { ...followed, past: [...(followed.past ?? []), loser].slice(-MOST_UNDOS) } : followed)
}

function stateOf({ draft: { past = [], future = [], ...draft }, saved, conflicts }: Followed): Partial<EditorState> {
  const { text, epoch } = getState()
  return { ...draft, past, future, saved, conflicts, problem: undefined, epoch: epoch + Number(draft.text !== text) }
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
  const { configPath, text, saved, isRecovered, resolved } = { ...getState(), ...change }
  const isDirty = text !== saved?.text
  const clean = !isDirty && { baseHash: saved.hash, baseText: text, conflicts: undefined }
  const layers = parsedLayers(text, resolved?.parents)
  // The question goes out first, so that the host resolves while this thread draws.
  void refreshPreview(text, change.mode ?? getState().mode)
  if (configPath && saved) noteKept(configPath, { isUnsaved: isDirty })
  setState({ ...change, ...clean, isDirty, isRecovered: isDirty && isRecovered, layers })
}

/** A key has one finding, and one in the text comes before one against the body or the source. */
function withFindings(change: Partial<typeof found>): Finding[] {
  found = { ...found, ...change }
  const { inText, inInputs } = found
  return [...inText, ...inInputs.filter(({ path }) => !inText.some((other) => samePath(other.path, path)))]
}

export function setInputFindings(inInputs: Finding[]): void {
  setState({ findings: withFindings({ inInputs }) })
}

async function refreshPreview(text: string, qc?: QcMode): Promise<void> {
  const { configPath } = getState()
  const count = ++previewCount
  if (!configPath) return
  const { findings: inText, resolved } = await editorClient.preview({ configPath, text, qc })
  if (count !== previewCount) return
  const findings = withFindings({ inText })
  if (!resolved) return setState({ findings, isResolvedStale: true })
  const { resolved: before, changed, config, layers } = getState()
  setState({
    ...{ findings, resolved, isResolvedStale: false },
    config: resolved.config ?? config,
    layers: layers && layersOf(layers.own, resolved.parents),
    changed: before && before.text !== resolved.text ? changedLines(before.text, resolved.text) : changed,
  })
}

/** Shows a change, and stores the draft so that it outlives the window. */
function keep(change: Partial<EditorState>): void {
  show(change)
  const state = getState()
  if (state.configPath) void editorClient.keepDraft({ configPath: state.configPath, ...storedForm(state) })
}

function edit(change: Partial<EditorState>): void {
  clearErrors()
  keep(change)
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

/** Whether the edits are on disk. They are not if they conflict with a change there: the artist is then asked. */
export async function save(): Promise<boolean> {
  const { configPath } = getState()
  return !configPath || saveConfig(configPath)
}

/** Saves the edits to any config, on show or not. */
export function saveConfig(configPath: string): Promise<boolean> {
  clearErrors()
  const isOpen = (): boolean => getState().configPath === configPath && getState().saved !== undefined
  return inTurn(async () => {
    let outcome: SaveOutcome = 'file-changed'
    for (let tries = 0; tries < SAVE_TRIES && outcome === 'file-changed'; tries++)
      outcome = await (isOpen() ? saveOpenDraft(configPath, isOpen) : saveClosedDraft(configPath))
    if (outcome === 'saved' && !isOpen()) noteKept(configPath, { isUnsaved: false })
    return outcome === 'saved'
  })
}

async function saveOpenDraft(configPath: string, isStillOpen: () => boolean): Promise<SaveOutcome> {
  const state = getState()
  if (state.conflicts) return 'conflict'
  if (!state.isDirty) return 'saved'
  lastEdit = { atMs: 0 }
  const { isSaved, saved } = await editorClient.save({ configPath, ...storedForm(state) })
  if (!isSaved) await follow(configPath, saved)
  else if (isStillOpen()) keep({ saved, baseHash: saved.hash, baseText: saved.text, isRecovered: false })
  return isSaved ? 'saved' : 'file-changed'
}

/** Settles the conflicts for one side, and keeps both sides' other changes. Undo brings the other choice back. */
export function settleConflicts(winner: MergeSide): Promise<void> {
  return inTurn(async () => {
    const { configPath, saved } = getState()
    if (configPath && saved) await follow(configPath, saved, winner)
  })
}

/** Renames a part in this config and in those that extend it. Files, drafts and undo histories all change at once. */
export function renameSharedPart(part: string, name: string): Promise<void> {
  return inTurn(async () => {
    const { configPath, isRecovered } = getState()
    if (!configPath) return
    await editorClient.renamePart({ configPath, part, name })
    await takeStoredDraft(configPath, isRecovered)
  })
}
