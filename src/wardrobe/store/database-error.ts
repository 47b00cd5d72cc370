import { InputError, toProblem } from '../../shared/errors'

/** SQLite's primary result codes. The driver has no name for some extended ones, such as a read-only folder's. */
const [PERM, BUSY, LOCKED, READONLY, IOERR, CORRUPT, FULL, CANTOPEN, NOTADB] = [3, 5, 6, 8, 10, 11, 13, 14, 26]
const CHECK_FOLDER = 'Close any program that has it open, and check that its folder can be written and has room.'

/** A failed change is rolled back whole, so what was stored is safe. */
const FAULTS: [codes: number[], message: string, fix: string][] = [
  [[BUSY, LOCKED], 'Another program has the wardrobe locked.', 'Close it there and try again.'],
  [[FULL], 'The disk is full, so the change was not saved.', 'Free some space and try again.'],
  [[READONLY, PERM], 'The wardrobe or its folder is read-only.', 'Allow writing there, or choose another folder.'],
  [[IOERR, CANTOPEN], 'The disk refused to read or write the wardrobe.', CHECK_FOLDER],
  [[CORRUPT, NOTADB], 'The wardrobe is damaged.', 'Restore it from a backup, or choose another folder.'],
]

/** Advice for a fault of the file or its disk. Nothing for any other, which is a fault of ours. */
export function databaseError(error: unknown, file: string): InputError | undefined {
  if (error instanceof InputError) return error
  const primaryCode = ((error as { rawCode?: number } | undefined)?.rawCode ?? 0) & 0xff
  const [, message, fix] = FAULTS.find(([codes]) => codes.includes(primaryCode)) ?? []
  return message ? new InputError({ file, message, fix }) : undefined
}

export function cannotOpen(error: unknown, file: string): InputError {
  return new InputError({
    file,
    message: `The wardrobe cannot be opened (${toProblem(error).message}).`,
    fix: CHECK_FOLDER,
  })
}
