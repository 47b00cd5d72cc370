import { resolve } from 'node:path'
import { followLinks, isWithin } from '../../../engine/io/files/within'
import { InputError } from '../../../shared/errors'

/** Keeps the renderer to what the user opened: the workspace, and what they picked in a dialog or dropped. */
export class Access {
  private readonly granted = new Set<string>()

  constructor(private readonly workspace: () => string | undefined) {}

  /** Lets the renderer use a path. Call it only for a path that the user chose outside the page's control. */
  grant(path: string): void {
    this.granted.add(resolve(path))
  }

  roots(): string[] {
    const workspace = this.workspace()
    return [...new Set([...(workspace ? [workspace] : []), ...this.granted])]
  }

  async allows(absolute: string): Promise<boolean> {
    const roots = this.roots()
    // The spelling is tested first, so that a network path from the page is never so much as looked up.
    if (!roots.some((root) => isWithin(root, absolute))) return false
    const target = followLinks(absolute)
    return roots.some((root) => isWithin(followLinks(root), target))
  }

  /** The absolute form of a path from the renderer, which may be relative to the workspace. Throws if it is outside. */
  async check(path: string): Promise<string> {
    const absolute = resolve(this.workspace() ?? '', path)
    if (await this.allows(absolute)) return absolute
    throw new InputError({ file: path, message: 'It is outside what you have opened.', fix: 'Open it first.' })
  }
}
