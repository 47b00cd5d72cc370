/** Files that a run would write again. A newer program's may hold what this one would drop, so they stop the run. */
import { closeSync, openSync, readSync } from 'node:fs'
import { join } from 'node:path'
import { CENSUS_VERSION } from '../../shared/census'
import { MD_FILES_VERSION } from '../../shared/md-bridge'
import { type Resolution, refuseNewerResolved } from '../config/resolve'
import { exportFileNames } from '../export/file-names'
import { namesIn } from '../files/atomic'
import { readStored, refuseNewer } from '../files/stored'

export const CHECKPOINT_VERSION = 1
export const BODY_MASK_VERSION = 1

/** After the byte that opens its map, every checkpoint has the key `version`, and then that as a small integer. */
const CBOR_VERSION_KEY = '\x67version'

export function refuseNewerFiles({ workDir, config, engine }: Resolution): void {
  refuseNewerResolved(workDir)
  // A studio's script numbers its own census as it likes.
  if (engine === 'builtin') readStored(join(workDir, 'census.json'), CENSUS_VERSION)
  for (const name of ['result.json', 'scene.json']) readStored(join(workDir, 'md', name), MD_FILES_VERSION)
  for (const file of filesIn(join(workDir, 'checkpoints'), (name) => name.endsWith('.cbor')))
    refuseNewer(file, checkpointFormat(file), CHECKPOINT_VERSION)
  // Other garments' masks share the output folder, and are not this run's concern.
  const stems = Object.values(exportFileNames(config)).map((name) => name.slice(0, name.lastIndexOf('_') + 1))
  const isMask = (name: string): boolean =>
    name.endsWith('_body_mask.json') && stems.some((stem) => name.startsWith(stem))
  for (const folder of [join(workDir, 'export'), config.export?.out_dir])
    for (const file of folder ? filesIn(folder, isMask) : []) readStored(file, BODY_MASK_VERSION)
}

function filesIn(folder: string, isWanted: (name: string) => boolean): string[] {
  return namesIn(folder)
    .filter(isWanted)
    .map((name) => join(folder, name))
}

/** Read from the first bytes alone, since a checkpoint may be hundreds of megabytes. A damaged one has none. */
function checkpointFormat(file: string): number | undefined {
  const head = Buffer.alloc(CBOR_VERSION_KEY.length + 3)
  try {
    const handle = openSync(file, 'r')
    try {
      readSync(handle, head)
    } finally {
      closeSync(handle)
    }
  } catch {
    return undefined // The step that reads or writes it says what is wrong.
  }
  if (head.toString('latin1', 1, head.length - 2) !== CBOR_VERSION_KEY) return undefined
  const [first, second] = head.subarray(-2)
  const oneByteFollows = 24
  if (first > oneByteFollows) return undefined
  return first === oneByteFollows ? second : first
}
