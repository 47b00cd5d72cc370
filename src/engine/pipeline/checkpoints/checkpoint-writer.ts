import { join } from 'node:path'
import type { MakerId } from '../../../shared/reports'
import { imagesWithin, replaceTextures } from '../../core/image/textures-within'
import { namesIn, removePath, writeAtomic } from '../../io/files/atomic'
import { type FileMark, markFile, markWritten, UNKNOWN_FILE } from '../../io/files/file-mark'
import { hashInBackground } from '../../io/files/hash'
import { CHECKPOINT_TEXTURES, type StepRecord, type StepRecords } from '../../project/work/work-state'
import { checkpointFile, encodeCheckpoint, keepInMemory } from './checkpoints'

/** An image smaller than this stays inside its checkpoint. A larger one is stored once for all stages. */
const SHARED_BYTES = 64 * 1024

/** Writes a run's checkpoints while later steps compute. Each large texture is stored once, named by its hash. */
export class CheckpointWriter {
  private readonly writes: Promise<void>[] = []
  private readonly hashes = new WeakMap<Uint8Array, string>()
  private readonly textures = new Map<string, Promise<FileMark>>()

  constructor(private readonly workDir: string) {}

  /** Starts writing a stage's checkpoint. Its files join the record's outputs once they are written. */
  async start(stage: MakerId, record: StepRecord, value: unknown): Promise<void> {
    const file = checkpointFile(stage)
    keepInMemory(stage, record.key, value)
    record.outputs[file] = UNKNOWN_FILE
    const images = imagesWithin(value).filter((image) => image.length >= SHARED_BYTES)
    await Promise.all(
      images.map(async (image) => this.hashes.has(image) || this.hashes.set(image, await hashInBackground(image))),
    )
    const bytes = await encodeCheckpoint(
      replaceTextures(value, ({ bytes, ...texture }) =>
        this.hashes.has(bytes) ? { ...texture, storedAs: this.hashes.get(bytes) } : { ...texture, bytes },
      ),
    )
    const files = [this.write(file, bytes), ...images.map((image) => this.writeTexture(image))]
    const names = [file, ...images.map((image) => this.textureFile(image))]
    const written = Promise.all(files).then((marks) => {
      for (const [index, mark] of marks.entries()) record.outputs[names[index]] = mark
    })
    // `finish` reports a failure; until then it must not count as unhandled.
    written.catch(() => {})
    this.writes.push(written)
  }

  /** Waits for every write, and removes the textures that no stage uses any more. */
  async finish(records: StepRecords): Promise<void> {
    const writes = await Promise.allSettled(this.writes.splice(0))
    for (const write of writes) if (write.status === 'rejected') throw write.reason
    const used = new Set(Object.values(records).flatMap(({ outputs }) => Object.keys(outputs)))
    for (const name of namesIn(join(this.workDir, CHECKPOINT_TEXTURES)))
      if (!used.has(`${CHECKPOINT_TEXTURES}/${name}`)) await removePath(join(this.workDir, CHECKPOINT_TEXTURES, name))
  }

  private textureFile(image: Uint8Array): string {
    return `${CHECKPOINT_TEXTURES}/${this.hashes.get(image)}`
  }

  private writeTexture(image: Uint8Array): Promise<FileMark> {
    const [file, sha256] = [this.textureFile(image), this.hashes.get(image)]
    const written =
      this.textures.get(file) ??
      markFile(join(this.workDir, file)).then((mark) =>
        mark.sha256 === sha256 ? mark : this.write(file, image, sha256),
      )
    this.textures.set(file, written)
    return written
  }

  private async write(file: string, bytes: Uint8Array, knownHash?: string): Promise<FileMark> {
    const path = join(this.workDir, file)
    const [sha256] = await Promise.all([
      knownHash ?? hashInBackground(bytes),
      writeAtomic(path, bytes, { durable: false }),
    ])
    return markWritten(path, sha256)
  }
}
