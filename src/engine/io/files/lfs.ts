import { InputError } from '../../../shared/errors'

/** Refuses a Git LFS pointer: the few lines of text that stand in for a large file in a checkout without LFS. */
export function refuseLfsPointer(file: string, bytes: Uint8Array): void {
  if (!new TextDecoder().decode(bytes.subarray(0, 64)).startsWith('version https://git-lfs')) return
  throw new InputError({ file, message: 'This is a Git LFS pointer.', fix: 'Run `git lfs pull`.' })
}
