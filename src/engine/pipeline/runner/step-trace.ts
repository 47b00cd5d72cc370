import { isAbsolute, resolve } from 'node:path'
import type { Concern } from '../../../shared/concerns'
import type { Config } from '../../../shared/config/schema'
import type { StepId } from '../../../shared/events'
import { withoutProxies } from '../../core/without-proxies'
import { type FileMark, markFile, stampOf, UNKNOWN_FILE } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { portablePath } from '../../io/files/portable-path'
import { inputFilesAt } from '../../project/config/input-files'
import { pointerTo, presentSettings, RESOLVED, storedSetting, watchReads } from '../../project/work/settings-read'
import type { StepContext } from '../../project/work/step-context'
import type { WorkFolder } from '../../project/work/work-folder'
import type { SettingsRead, StepBasis, StepRecord } from '../../project/work/work-state'
import type { StepCache, StepSettings } from '../plan/step-cache'

type Traced = Pick<StepContext, 'dependOn' | 'write' | 'adopt' | 'place' | 'record'>

/** Follows what a running step reads and writes, and makes its record. */
export class StepTrace {
  /** The config to give the step. Each value that it reads joins its basis, as does the file that a value names. */
  readonly config: Config
  readonly resolved: StepSettings[typeof RESOLVED]
  readonly warnings: string[] = []
  readonly concerns: Concern[] = []
  private readonly settings: SettingsRead = {}
  private readonly inputs = new Map<string, { stamp: string; mark: Promise<FileMark> }>()
  private readonly made: Pick<StepRecord, 'outputs' | 'placements' | 'recorded'> = {
    outputs: {},
    placements: {},
    recorded: {},
  }

  constructor(
    private readonly id: StepId,
    private readonly folder: WorkFolder,
    private readonly cache: StepCache,
  ) {
    const settings = cache.settings(id)
    const onRead = (path: string[], value: unknown, isListed: boolean): void => this.noteSetting(path, value, isListed)
    this.config = watchReads(folder.resolution.config, [], onRead)
    this.resolved = watchReads(settings[RESOLVED], [RESOLVED], onRead)
    const { script } = withoutProxies({ engine: this.resolved.engine, script: this.resolved.script })
    if (!script) return
    // The files that the script's config names are inputs too.
    withoutProxies(watchReads(script.config, [], (path, value) => this.readNamedFiles(path, value)))
    for (const path of script.files) this.read(path)
  }

  readonly context: Traced = {
    dependOn: (path) => this.read(resolve(path)),
    write: async (relativePath, data) => {
      this.made.outputs[relativePath] = await this.folder.write(this.outputPath(relativePath), data)
      // If the thread is ended now, the next run must still know the file for ours.
      await this.folder.startSaving()
    },
    adopt: async (relativePath) => {
      const path = this.outputPath(relativePath)
      this.made.outputs[relativePath] =
        (await this.folder.ownMark(path)) ?? this.folder.claim(path, await markFile(path))
    },
    place: async (relativePath, destination) => {
      this.made.placements[relativePath] = portablePath(this.folder.resolution.workspace, destination)
    },
    record: (key, value) => {
      this.made.recorded[key] = withoutProxies(value)
    },
  }

  /** Records a file as an input, and hashes it while the step works. Give `mark` for a file that was read earlier. */
  read(path: string, mark?: Promise<FileMark>): void {
    const known = this.inputs.get(path)
    if (mark || !known) this.inputs.set(path, { stamp: known?.stamp ?? stampOf(path), mark: mark ?? markFile(path) })
  }

  /** Counts these settings as read, for a step whose code does not run. */
  readSettings(settings: SettingsRead): void {
    Object.assign(
      this.settings,
      presentSettings(this.folder.resolution.workspace, this.cache.settings(this.id), settings),
    )
  }

  private noteSetting(path: string[], value: unknown, isListed: boolean): void {
    const pointer = pointerTo(path)
    if (!isListed && pointer in this.settings) return
    this.settings[pointer] = storedSetting(this.folder.resolution.workspace, value, isListed)
    this.readNamedFiles(path, value)
  }

  private readNamedFiles(path: string[], value: unknown): void {
    for (const file of inputFilesAt(path, value)) this.read(file)
  }

  /** Builds the step's basis with its inputs sorted, so that the order of its reads does not change the cache key. */
  private withInputs(inputs: StepBasis['inputs']): StepBasis {
    const settings = Object.fromEntries(Object.entries(this.settings).sort(([a], [b]) => (a < b ? -1 : 1)))
    return { build: __ENGINE_BUILD__, upstream: this.cache.upstreamKeys(this.id), settings, inputs }
  }

  /**
   * Returns the step's basis with file stamps in place of hashes, so that refusing a huge file need not wait for its
   * hash.
   */
  quickBasis(): StepBasis {
    const { workspace } = this.folder.resolution
    const inputs = [...this.inputs].map(([path, { stamp }]) => [
      portablePath(workspace, path),
      stamp ? { ...UNKNOWN_FILE, stamp } : { sha256: null, bytes: 0 },
    ])
    return this.withInputs(Object.fromEntries(inputs))
  }

  private async basis(): Promise<StepBasis> {
    const inputs: StepBasis['inputs'] = {}
    for (const path of [...this.inputs.keys()].sort()) {
      const input = this.inputs.get(path)
      // If a file changed while the step ran, it is unknown which content the step saw.
      const mark = input?.stamp === stampOf(path) ? await input.mark : UNKNOWN_FILE
      inputs[portablePath(this.folder.resolution.workspace, path)] = mark
    }
    return this.withInputs(inputs)
  }

  /** Completes the step's record. `repeatable` says that the same basis always gives the same outputs. */
  async finish(repeatable: boolean): Promise<Omit<StepRecord, 'ms' | 'drewPictures'>> {
    const basis = await this.basis()
    const files = Object.entries({ ...basis.inputs, ...(repeatable ? {} : this.made.outputs) })
    const content = files.map(([path, mark]) => [path, mark === UNKNOWN_FILE ? Math.random() : mark.sha256])
    return {
      ...basis,
      ...this.made,
      key: hashBytes(JSON.stringify([this.id, { ...basis, inputs: content }])),
      warnings: this.warnings,
      concerns: this.concerns,
    }
  }

  private outputPath(relativePath: string): string {
    if (isAbsolute(relativePath) || relativePath.split(/[\\/]/).includes('..'))
      throw new Error(`${this.id} tried to write outside the work folder: ${relativePath}`)
    return this.folder.path(relativePath)
  }
}
