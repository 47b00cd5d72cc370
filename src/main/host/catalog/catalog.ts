import { EventEmitter } from 'node:events'
import { dirname, join } from 'node:path'
import { isWithin } from '../../../engine/io/files/within'
import { type GarmentEntry, garmentsApi } from '../../../shared/api/garments'
import type { GarmentStatus } from '../../../shared/status'
import { type Host, perHost } from '../core/host'
import { records } from '../core/workers'
import type { WorkspaceWatcher } from './watcher'

interface Known {
  status: GarmentStatus
  revision: number
}

/** Past this many garments, listing them all is quicker than asking for each. */
const MOST_SINGLY = 40

/** The open workspace's garments and their true states, kept up to date as files change. */
class Catalog extends EventEmitter<{ inputsChanged: [configPaths: string[]] }> {
  /** The garment that the app is running. Its state is refreshed when the run ends, not after every step. */
  running?: string
  private known = new Map<string, Known>()
  private watcher?: WorkspaceWatcher
  private lastUpdate: Promise<unknown> = Promise.resolve()
  private lastFollow: Promise<unknown> = Promise.resolve()
  private revision = 0

  constructor(private readonly host: Host) {
    super()
    host.on('workspace', () => this.open())
    host.onClose(() => this.watcher?.close())
  }

  async list(): Promise<GarmentEntry[]> {
    await this.lastUpdate
    if (this.known.size === 0) await this.refresh()
    return [...this.known.values()].map(toEntry)
  }

  async status(configPath: string): Promise<GarmentStatus> {
    const workspace = this.host.workspace
    return this.known.get(configPath)?.status ?? records(this.host).garmentStatus({ configPath, workspace })
  }

  /** Settles once every file that is known so far is being watched. */
  async watching(): Promise<void> {
    await this.lastFollow
  }

  /**
   * Refreshes the status of some garments, or of all. Those in `touched` get a new revision even if their state is
   * unchanged.
   */
  refresh(configPaths?: string[], touched: string[] = []): Promise<void> {
    const { known } = this
    const done = this.lastUpdate.then(async () => {
      const workspace = this.host.openFolder
      if (!workspace || known !== this.known) return
      const some = configPaths && configPaths.length <= MOST_SINGLY && configPaths.filter((path) => known.has(path))
      const statuses = await (some
        ? Promise.all(some.map((configPath) => records(this.host).garmentStatus({ configPath, workspace })))
        : records(this.host).listGarments(workspace))
      if (known === this.known) this.take(statuses, !some, new Set(touched))
    })
    this.lastUpdate = done.catch(() => undefined)
    return done
  }

  private open(): void {
    void this.watcher?.close()
    this.watcher = undefined
    this.known = new Map()
    this.lastFollow = Promise.resolve()
    // An error is dropped here, since the page's own request for the list shows it.
    this.refresh().catch(() => undefined)
  }

  private take(statuses: GarmentStatus[], isWhole: boolean, touched: Set<string>): void {
    const present = new Set(statuses.map((status) => status.configPath))
    const removed = isWhole ? [...this.known.keys()].filter((path) => !present.has(path)) : []
    for (const path of removed) this.known.delete(path)
    const updated = statuses
      .filter((status) => touched.has(status.configPath) || !isSame(status, this.known.get(status.configPath)?.status))
      .map((status) => ({ status, revision: ++this.revision }))
    for (const garment of updated) this.known.set(garment.status.configPath, garment)
    if (updated.length + removed.length > 0) {
      this.host.send(garmentsApi, 'changed', { updated: updated.map(toEntry), removed })
    }
    const { known } = this
    this.lastFollow = this.lastFollow.then(() => this.followFiles(known)).catch(console.warn)
  }

  private async followFiles(known: Map<string, Known>): Promise<void> {
    const { WorkspaceWatcher } = await import('./watcher')
    if (known !== this.known || !this.host.openFolder) return
    const isFirst = !this.watcher
    this.watcher ??= new WorkspaceWatcher(this.host.workspace, (paths) => void this.onFiles(paths).catch(console.warn))
    const files = [...known.values()].flatMap(({ status }) => status.files)
    const [added] = await Promise.all([this.watcher.follow(files), this.watcher.ready])
    // A file may have changed before its watch began.
    if (isFirst || added.length > 0) await this.refresh(isFirst ? undefined : this.usersOf(added))
  }

  private usersOf(paths: string[]): string[] {
    const changed = new Set(paths)
    return [...this.known]
      .filter(([, { status }]) => status.files.some((file) => changed.has(file)))
      .map(([path]) => path)
  }

  private async onFiles(paths: string[]): Promise<void> {
    this.host.emit('files', paths)
    const touched = this.usersOf(paths)
    const folders = new Set(paths.map((path) => dirname(path)))
    const rerun = [...this.known].filter(([, { status }]) => status.workDir && folders.has(status.workDir))
    const affected = [...new Set([...touched, ...rerun.map(([path]) => path)])].filter((path) => path !== this.running)
    // A config's change can add or remove a garment, and make its parent a base.
    const hasConfig = paths.some((path) => isWithin(join(this.host.workspace, 'configs'), path))
    await this.refresh(
      affected.filter((path) => !paths.includes(path)),
      touched,
    )
    if (hasConfig) await this.refresh(undefined, paths)
    if (touched.length > 0) this.emit('inputsChanged', touched)
  }
}

function isSame(a: GarmentStatus, b: GarmentStatus | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b)
}

function toEntry({ status, revision }: Known): GarmentEntry {
  const { configPath, name, set, parentPath, state, detail, problem, signoff } = status
  const signoffNote = signoff?.voidReasons.length ? 'void' : signoff?.waivers.length ? 'waiver' : undefined
  return { configPath, name, set, parentPath, state, detail, problem, signoffNote, revision }
}

export const catalogOf = perHost((host) => new Catalog(host))
