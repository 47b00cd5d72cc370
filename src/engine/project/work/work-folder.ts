import { existsSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { LogLevel } from '../../../shared/events'
import type { JobHooks } from '../../core/threads/job'
import { removePath, removeUnfinished, type WriteOptions, writeAtomic } from '../../io/files/atomic'
import { type FileMark, isSameFile, markFile, markWritten, matchesMark } from '../../io/files/file-mark'
import { hashInBackground } from '../../io/files/hash'
import { takeLock, unlock } from '../../io/files/lock'
import { portablePath } from '../../io/files/portable-path'
import type { Resolution } from '../config/resolve'
import { keepCopy } from './backups'
import { migrate } from './migrate'
import { lockFolder, readWorkState, type WorkState, writeWorkState } from './work-state'

export interface FolderHooks extends Partial<Pick<JobHooks, 'signal' | 'hold'>> {
  log?(level: LogLevel, message: string): void
}

/** Does `work` while holding the lock that `folder` stands for. */
export async function whileLocked<T>(
  folder: string,
  hooks: FolderHooks,
  work: () => Promise<T>,
  patienceMs?: number,
): Promise<T> {
  const onWait = (holder: string): void => hooks.log?.('info', `Waiting for another run to finish (${holder}).`)
  const ticket = await takeLock(folder, { signal: hooks.signal, onWait, patienceMs })
  const release = hooks.hold?.({ kind: 'lock', ticket })
  try {
    return await work()
  } finally {
    unlock(ticket)
    release?.()
  }
}

/** A garment's locked work folder. Every change to a file goes through it, so that nobody's work is lost. */
export class WorkFolder {
  readonly state: WorkState
  private saving: Promise<void> = Promise.resolve()

  private constructor(
    readonly resolution: Resolution,
    readonly hooks: FolderHooks,
  ) {
    this.state = readWorkState(resolution.workDir)
  }

  static open<T>(resolution: Resolution, hooks: FolderHooks, work: (folder: WorkFolder) => Promise<T>): Promise<T> {
    return whileLocked(lockFolder(resolution.workDir), hooks, async () => {
      const folder = new WorkFolder(resolution, hooks)
      for (const name of ['', 'qc', 'checkpoints', 'export']) await removeUnfinished(folder.path(name))
      await migrate(resolution, folder.state.steps, hooks.log ?? (() => {}))
      try {
        return await work(folder)
      } finally {
        await folder.saving.catch(() => {})
      }
    })
  }

  path(relativePath: string): string {
    return join(this.resolution.workDir, relativePath)
  }

  async save(): Promise<void> {
    await this.startSaving()
    await this.saving
  }

  /** Saves while the caller computes. If that fails, the next `save` meets the same fault and reports it. */
  async startSaving(): Promise<void> {
    const previous = this.saving.catch(() => {})
    this.saving = previous.then(() => writeWorkState(this.resolution.workDir, this.state))
    this.saving.catch(() => {})
    await previous
  }

  /** Writes a file, first keeping a copy of whatever else is there unless we wrote it. */
  async write(path: string, data: Uint8Array | string, options: WriteOptions = { durable: false }): Promise<FileMark> {
    const sha256 = await hashInBackground(data)
    this.refuseInput(path)
    const ours = await this.ownMark(path)
    const existing = ours ?? (await markFile(path))
    if (existing.sha256 === sha256) return this.claim(path, markWritten(path, sha256))
    if (!ours) await this.keepOthersFile(path)
    if (options.durable) await removeUnfinished(dirname(path), portablePath(dirname(path), path))
    await writeAtomic(path, data, options)
    return this.claim(path, markWritten(path, sha256))
  }

  /** Removes a file, first keeping a copy unless we wrote it. */
  async remove(path: string): Promise<void> {
    if (existsSync(path)) {
      this.refuseInput(path)
      if (!(await this.ownMark(path))) await this.keepOthersFile(path)
      await removePath(path)
    }
    delete this.state.written[this.keyOf(path)]
  }

  /** Notes that the file, as marked, is ours to replace. */
  claim(path: string, mark: FileMark): FileMark {
    this.state.written[this.keyOf(path)] = mark
    return mark
  }

  isInput(path: string): boolean {
    const { config, workspace } = this.resolution
    const read = Object.values(this.state.steps).flatMap((record) => Object.keys(record.inputs))
    const inputs = new Set([config.source, config.body, ...read.map((input) => join(workspace, input))])
    return [...inputs].some((input) => input && isSameFile(input, path))
  }

  /** Throws if the path is one of the garment's own inputs, which a run never writes over, even with a backup. */
  refuseInput(path: string): void {
    if (!this.isInput(path)) return
    throw new InputError({
      file: this.resolution.configPath,
      message: `The run would write over its own input, ${path}.`,
      fix: 'Move that file, or change export.out_dir.',
    })
  }

  private keyOf(path: string): string {
    return portablePath(this.resolution.workDir, path)
  }

  /** The file's mark, if it is still as we left it. */
  async ownMark(path: string): Promise<FileMark | undefined> {
    const mark = this.state.written[this.keyOf(path)]
    return mark && (await matchesMark(path, mark)) ? mark : undefined
  }

  private async keepOthersFile(path: string): Promise<void> {
    if (!existsSync(path) || !statSync(path).isFile()) return
    const { copy } = await keepCopy(this.resolution.workDir, path, 'replaced')
    this.hooks.log?.('warn', `${path} was made or changed elsewhere. A copy is kept at ${copy}.`)
  }
}
