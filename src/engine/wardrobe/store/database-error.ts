import { InputError, toProblem } from '../../../shared/errors'
import { errorCode } from '../../files/file-error'

const CHECK_FOLDER = 'Close any program that has it open, and check that its folder can be written and has room.'

/** By the start of SQLite's result code. A failed change is rolled back whole, so what was stored is safe. */
const FAULTS: [code: RegExp, message: string, fix: string][] = [
  [/^SQLITE_(BUSY|LOCKED)/, 'Another program has the wardrobe locked.', 'Close it there and try again.'],
  [/^SQLITE_FULL/, 'The disk is full, so the change was not saved.', 'Free some space and try again.'],
  [
    /^SQLITE_(READONLY|PERM)/,
    'The wardrobe or its folder is read-only.',
    'Allow writing there, or choose another folder.',
  ],
  [/^SQLITE_(IOERR|CANTOPEN)/, 'The disk refused to read or write the wardrobe.', CHECK_FOLDER],
  [/^SQLITE_(CORRUPT|NOTADB)/, 'The wardrobe is damaged.', 'Restore it from a backup, or choose another folder.'],
]

/** Advice for a fault of the file or its disk. Nothing for any other, which is a fault of ours. */
export function databaseError(error: unknown, file: string): InputError | undefined {
  if (error instanceof InputError) return error
  const [, message, fix] = FAULTS.find(([code]) => code.test(errorCode(error))) ?? []
  return message ? new InputError({ file, message, fix }) : undefined
}

export function cannotOpen(error: unknown, file: string): InputError {
  return new InputError({
    file,
    message: `The wardrobe cannot be opened (${toProblem(error).message}).`,
    fix: CHECK_FOLDER,
  })
}
