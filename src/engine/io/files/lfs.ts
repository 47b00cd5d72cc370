import { InputError } from '../../../shared/errors'

/** A checkout without Git LFS, as CI makes by default, holds a few lines of text in place of each large file. */
export function refuseLfsPointer(file: string, bytes: Uint8Array): void {
  if (!new TextDecoder().decode(bytes.subarray(0, 64)).startsWith('version https://git-lfs')) return
  throw new InputError({ file, message: 'This is a Git LFS pointer.', fix: 'Run `git lfs pull`.' })
}
