import { InputError } from '../../../shared/errors'

const FULL = ['The disk is full.', 'Free some space and try again.'] as const
const DENIED = [
  'The file or its folder is read-only, or another program has it open.',
  'Close that program or allow writing there, and try again.',
] as const
const IN_THE_WAY = ['A file is where a folder is needed.', 'Move it away or choose another path.'] as const

const WRITE_FAULTS: Record<string, readonly [message: string, fix: string]> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: ['The file is larger than the disk allows.', 'Use another disk.'],
  EROFS: ['The disk is read-only.', 'Copy the workspace to a disk that can be written.'],
  EACCES: DENIED,
  EPERM: DENIED,
  EBUSY: ['Another program has the file open.', 'Close it there and try again.'],
  ENOTDIR: IN_THE_WAY,
  EEXIST: IN_THE_WAY,
  EISDIR: ['A folder is where this file goes.', 'Move it away or choose another path.'],
  ENAMETOOLONG: ['The path is too long.', 'Use a shorter name or folder.'],
}

export function errorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? ''
}

/** Turns the system's refusal to change `file` into advice. Any other error comes back as it is. */
export function writeError(error: unknown, file: string): unknown {
  const fault = WRITE_FAULTS[errorCode(error)]
  return fault ? new InputError({ file, message: `Could not write. ${fault[0]}`, fix: fault[1] }) : error
}
