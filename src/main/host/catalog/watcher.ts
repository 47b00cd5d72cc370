import { dirname, join, relative, sep } from 'node:path'
import { type FSWatcher, watch } from 'chokidar'
import { findAbove } from '../../../engine/io/files/find-above'
import { isWithin } from '../../../engine/io/files/within'
import { isFolder } from '../../../engine/project/config/workspace'

/**
 * How long a file's size must stay the same before it counts as written. Exporters pause between parts; configs and
 * state arrive in one piece.
 */
const QUIET_MS = { records: 50, inputs: 300 }
const GATHER_MS = 30
const POLL_MS = 500

/** Reports files of a workspace that have been fully written or removed, a few at a time. */
export class WorkspaceWatcher {
  private readonly watchers = new Set<FSWatcher>()
  private readonly changed = new Set<string>()
  private timer?: NodeJS.Timeout
  private inputs: FSWatcher[] = []
  private followed = new Set<string>()
  private isClosed = false
  /** Settles when configs, sign-offs and run states are being watched. */
  readonly ready: Promise<unknown>

  constructor(
    private readonly workspace: string,
    private readonly onChange: (paths: string[]) => void,
  ) {
    this.ready = this.start([workspace], (path) => this.isRecord(path), QUIET_MS.records)
  }

  /**
   * Watches these inputs, which need not exist yet, and returns those that were not watched before.
   * Their folders are what is watched, since an exporter may delete a file before it writes the new one.
   */
  async follow(files: string[]): Promise<string[]> {
    const wanted = new Set(files.filter((file) => !this.isRecord(file)))
    const added = [...wanted].filter((file) => !this.followed.has(file))
    if (added.length === 0 || this.isClosed) return []
    this.followed = wanted
    const watchers = await Promise.all(
      [false, true].flatMap((isPolled) => {
        const group = [...wanted].filter((file) => this.mustPoll(file) === isPolled)
        return group.length > 0 ? this.startInputs(group, isPolled) : []
      }),
    )
    await Promise.all(this.inputs.map((watcher) => this.stop(watcher)))
    this.inputs = watchers
    return added
  }

  async close(): Promise<void> {
    this.isClosed = true
    clearTimeout(this.timer)
    await Promise.all([...this.watchers].map((watcher) => this.stop(watcher)))
  }

  /**
   * Windows cannot move a folder while one of its subfolders is watched, and a rename or the trash moves a garment's
   * folders. Polling holds nothing open.
   */
  private mustPoll(file: string): boolean {
    const parts = relative(this.workspace, file).split(sep)
    return parts.length > 3 && ['work', 'drapes', 'edits'].includes(parts[0].toLowerCase())
  }

  private startInputs(files: string[], isPolled: boolean): Promise<FSWatcher> {
    const roots = new Set(files.map((file) => this.rootOf(file)))
    const onTheWay = new Set(files)
    for (const path of onTheWay) onTheWay.add(dirname(path))
    return this.start([...roots], (path) => onTheWay.has(path), QUIET_MS.inputs, isPolled)
  }

  private rootOf(file: string): string {
    return isWithin(this.workspace, file) ? this.workspace : (findAbove(dirname(file), isFolder) ?? file)
  }

  private isRecord(path: string): boolean {
    const parts = relative(this.workspace, path).split(sep)
    if (parts.some((part) => part.startsWith('.'))) return false
    if (parts[0] === 'work') return parts.length <= 2 || parts[2] === 'state.json'
    return ['', 'configs', 'signoffs'].includes(parts[0].toLowerCase())
  }

  private start(
    roots: string[],
    isWanted: (path: string) => boolean,
    quietMs: number,
    isPolled = false,
  ): Promise<FSWatcher> {
    const watcher = watch(roots, {
      ...(isPolled && { usePolling: true, interval: POLL_MS, binaryInterval: POLL_MS }),
      ignoreInitial: true,
      ignorePermissionErrors: true,
      // chokidar hands over forward slashes on Windows too.
      ignored: (path) => !isWanted(join(path)),
      awaitWriteFinish: { stabilityThreshold: quietMs, pollInterval: 25 },
    })
    this.watchers.add(watcher)
    for (const event of ['add', 'change', 'unlink'] as const) watcher.on(event, (path) => this.note(join(path)))
    // A folder that cannot be watched, such as a share that dropped, must not take the app down.
    watcher.on('error', (error) => console.warn('A folder cannot be watched:', error))
    return new Promise((resolve) => watcher.once('ready', () => resolve(watcher)))
  }

  private stop(watcher: FSWatcher): Promise<void> {
    this.watchers.delete(watcher)
    return watcher.close()
  }

  private note(path: string): void {
    if (this.changed.size === 0) {
      this.timer = setTimeout(() => {
        const paths = [...this.changed]
        this.changed.clear()
        this.onChange(paths)
      }, GATHER_MS)
    }
    this.changed.add(path)
  }
}
