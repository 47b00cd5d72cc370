import { create } from 'zustand'
import { editorApi, type KeptState } from '../../shared/api/editor'
import { clientOf } from '../api/client'

export const editorClient = clientOf(editorApi)

type Saver = (only?: string) => Promise<void>

const savers = new Set<Saver>()

/** An editor registers how to save its edits. They are saved before a run, a sign-off, a rename or a duplicate. */
export function onSaveEdits(save: Saver): void {
  savers.add(save)
}

/**
 * Saves the edits to every config, or to one. It rejects if an editor could not save, and whatever needed the files on
 * disk then does not go ahead.
 */
export async function saveEdits(only?: string): Promise<void> {
  for (const save of savers) await save(only)
}

/** Which configs have unsaved edits, and which have waivers that await a sign-off, by path. */
export const useKept = create<Record<string, KeptState | undefined>>(() => ({}))

export function noteKept(configPath: string, change: Partial<KeptState>): void {
  useKept.setState((all) => ({
    [configPath]: { configPath, isUnsaved: false, waivers: [], ...all[configPath], ...change },
  }))
}

/** Asks the host what it has kept. That is also when it finds the drafts of configs that were renamed outside. */
export async function loadKept(): Promise<KeptState[]> {
  const before = useKept.getState()
  const kept = await editorClient.kept()
  // What changed here while the host was answering is newer than its answer.
  const newer = Object.entries(useKept.getState()).filter(([path, state]) => state !== before[path])
  useKept.setState(Object.fromEntries([...kept.map((state) => [state.configPath, state]), ...newer]), true)
  return kept
}
