import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { InputError } from '../../../shared/errors'
import { removePath } from '../../io/files/atomic'
import { errorCode } from '../../io/files/file-error'
import { childEnvironment } from '../../io/process/run-process'
import { resourcePath } from '../../package-paths'
import { requireBlender } from '../discovery/find-tools'
import type { BlenderContext } from './run-script'

const START_LIMIT_S = 90
/** A launcher, such as the Microsoft Store's, ends at once with 0. The window then has this long to appear. */
const AFTER_LAUNCHER_S = 20
const POLL_MS = 100

/**
 * Starts Blender on a file, and returns once Blender itself reports that it has the file open in a window. It keeps
 * running after Garment Studio exits.
 */
export async function launchBlender(path: string, context: BlenderContext): Promise<void> {
  const blender = await requireBlender(context)
  const report = join(dirname(path), `.${basename(path)}.opened`)
  await removePath(report)
  const args = [path, '--python', resourcePath('blender', 'report_window.py'), '--', report]
  const env = childEnvironment(process.env, {}, process.platform)
  const child = spawn(blender.path, args, { detached: true, stdio: 'ignore', env })
  child.unref()

  let limit = { at: Date.now() + START_LIMIT_S * 1000, fault: `none appeared within ${START_LIMIT_S} s` }
  child.on('error', (error) => {
    limit = { at: 0, fault: errorCode(error) }
  })
  child.on('exit', (code, signal) => {
    const at = code === 0 ? Date.now() + AFTER_LAUNCHER_S * 1000 : 0
    limit = { at, fault: `it ended with ${signal ?? `code ${code}`}` }
  })
  while (!existsSync(report)) {
    if (Date.now() > limit.at) {
      throw new InputError({
        file: path,
        message: `Blender did not open a window (${limit.fault}).`,
        fix: `Open ${basename(path)} in Blender yourself.`,
      })
    }
    await setTimeout(POLL_MS, undefined, { signal: context.signal })
  }
  await removePath(report)
}
