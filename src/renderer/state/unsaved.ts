type Saver = () => Promise<void>

const savers = new Set<Saver>()

/** An editor registers how to save its edits. They are saved before a run, a sign-off, a rename or a duplicate. */
export function onSaveEdits(save: Saver): void {
  savers.add(save)
}

/** Rejects if an editor could not save, and whatever needed the files on disk then does not go ahead. */
export async function saveEdits(): Promise<void> {
  for (const save of savers) await save()
}
