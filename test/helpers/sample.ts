import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { inject } from 'vitest'
import { writeSampleWorkspace } from '../../src/engine/services/sample/write-sample'
import { copyWritable } from './shared-data'
import { tempFolder } from './temp-folder'

/**
 * A fresh copy of the sample workspace, which is generated once a test run.
 * `config` takes tshirt, trousers, skirt or stiff_skirt.
 */
export async function copyOfSample() {
  const original = join(inject('tempRoot'), 'sample')
  if (!existsSync(original)) {
    const draft = tempFolder()
    await writeSampleWorkspace(draft)
    try {
      renameSync(draft, original)
    } catch (error) {
      // Another test file may have finished its own first.
      if (!existsSync(original)) throw error
    }
  }
  const workspace = tempFolder()
  copyWritable(original, workspace)
  return {
    workspace,
    config: (name: string) => join(workspace, 'configs', `${name}.json`),
    bodyPath: join(workspace, 'bodies', 'mannequin.glb'),
    packPath: join(workspace, 'anim', 'UAL1.glb'),
  }
}
