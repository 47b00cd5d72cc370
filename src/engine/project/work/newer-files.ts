/** Files that a run would write again. A newer program's may hold what this one would drop, so they stop the run. */
import { closeSync, openSync, readSync } from 'node:fs'
import { join, parse } from 'node:path'
import { CENSUS_VERSION } from '../../../shared/census'
import { asList } from '../../../shared/config/fields'
import { MD_FILES_VERSION } from '../../../shared/md-bridge'
import { namesIn } from '../../io/files/atomic'
import { readStored, refuseNewer } from '../../io/files/stored'
import { exportFileNames } from '../config/file-names'
import { type Resolution, refuseNewerResolved } from '../config/resolve'

export const CHECKPOINT_VERSION = 1
export const BODY_MASK_VERSION = 1

/** After the byte that opens its map, every checkpoint has the key `version`, and then that as a small integer. */
const CBOR_VERSION_KEY = '\x67version'

export function refuseNewerFiles({ workDir, config, engine }: Resolution): void {
  refuseNewerResolved(workDir)
  // A studio's script numbers its own census as it likes.
  if (engine === 'builtin') readStored(join(workDir, 'census.json'), CENSUS_VERSION)
  for (const name of ['result.json', 'scene.json']) readStored(join(workDir, 'md', name), MD_FILES_VERSION)
  const checkpoints = namesIn(join(workDir, 'checkpoints')).filter((name) => name.endsWith('.cbor'))
  for (const file of checkpoints.map((name) => join(workDir, 'checkpoints', name)))
    refuseNewer(file, checkpointFormat(file), CHECKPOINT_VERSION)
  const masks = Object.values(exportFileNames(config)).map((name) => `${parse(name).name}_body_mask.json`)
  for (const folder of [join(workDir, 'export'), ...asList(config.export?.out_dir)])
    for (const name of masks) readStored(join(folder, name), BODY_MASK_VERSION)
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
