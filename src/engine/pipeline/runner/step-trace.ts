import { isAbsolute, resolve } from 'node:path'
import type { Concern } from '../../../shared/concerns'
import type { StepId } from '../../../shared/events'
import { type FileMark, markFile, stampOf } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { portablePath } from '../../io/files/portable-path'
import type { StepContext } from '../../project/work/step-context'
import type { WorkFolder } from '../../project/work/work-folder'
import type { StepBasis, StepRecord } from '../../project/work/work-state'

/** Matches no file, so a record that holds it is never reused. */
export const UNKNOWN_FILE: FileMark = { sha256: '', bytes: -1 }

type Traced = Pick<StepContext, 'dependOn' | 'write' | 'adopt' | 'place' | 'record'>

/** Follows what a running step reads and writes, and makes its record. */
export class StepTrace {
  readonly warnings: string[] = []
  readonly concerns: Concern[] = []
  private readonly inputs = new Map<string, { stamp: string; mark: Promise<FileMark> }>()
  private readonly made: Pick<StepRecord, 'outputs' | 'placements' | 'recorded'> = {
    outputs: {},
    placements: {},
    recorded: {},
  }

  constructor(
    private readonly id: StepId,
    private readonly folder: WorkFolder,
    private readonly recipe: string,
  ) {}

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
      this.made.recorded[key] = value
    },
  }

  /** The file is hashed while the step works. Give `mark` for one that was read earlier. */
  read(path: string, mark?: Promise<FileMark>): void {
    if (!this.inputs.has(path)) this.inputs.set(path, { stamp: stampOf(path), mark: mark ?? markFile(path) })
  }

  /** What the step ran on, by stamps alone: refusing a huge file must not wait for its hash. */
  quickBasis(): StepBasis {
    const { workspace } = this.folder.resolution
    const inputs = [...this.inputs].map(([path, { stamp }]) => [
      portablePath(workspace, path),
      stamp ? { ...UNKNOWN_FILE, stamp } : { sha256: null, bytes: 0 },
    ])
    return { recipe: this.recipe, inputs: Object.fromEntries(inputs) }
  }

  private async basis(): Promise<StepBasis> {
    const inputs: StepBasis['inputs'] = {}
    for (const path of [...this.inputs.keys()].sort()) {
      const input = this.inputs.get(path)
      // Nobody can say which content the step saw of a file that changed under it.
      const mark = input?.stamp === stampOf(path) ? await input.mark : UNKNOWN_FILE
      inputs[portablePath(this.folder.resolution.workspace, path)] = mark
    }
    return { recipe: this.recipe, inputs }
  }

  /** `repeatable` says that the same basis always gives the same outputs. */
  async finish(repeatable: boolean): Promise<Omit<StepRecord, 'ms' | 'drewPictures'>> {
    const basis = await this.basis()
    const files = Object.entries({ ...basis.inputs, ...(repeatable ? {} : this.made.outputs) })
    const content = files.map(([path, mark]) => [path, mark === UNKNOWN_FILE ? Math.random() : mark.sha256])
    return {
      ...basis,
      ...this.made,
      key: hashBytes(JSON.stringify([this.recipe, content])),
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
