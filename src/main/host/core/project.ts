import { join } from 'node:path'
import { isWithin } from '../../../engine/io/files/within'
import { InputError } from '../../../shared/errors'
import type { Host } from './host'

/** Checks a config path from the renderer, and gives what the engine needs to resolve it. */
export async function projectRef(host: Host, path: string): Promise<{ configPath: string; workspace: string }> {
  const { workspace } = host
  const configPath = await host.access.check(path)
  if (/\.jsonc?$/i.test(configPath) && isWithin(join(workspace, 'configs'), configPath))
    return { configPath, workspace }
  throw new InputError({ file: path, message: 'This is not a config.', fix: 'Choose a .json file under configs.' })
}
