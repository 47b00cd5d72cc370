import type { ConcernId } from '../../../shared/concerns'

/** What the reader of a mesh file tells its caller on the way. */
export interface ReadHooks {
  /** Called with each side file that was read or looked for. */
  dependOn(path: string): void
  /** Called with what the user should know, such as a texture that is missing. */
  note(message: string, concern?: ConcernId): void
}
