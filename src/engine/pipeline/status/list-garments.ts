import type { GarmentStatus } from '../../../shared/status'
import { listConfigs } from '../../project/workspace/list-configs'
import { extendedConfigs } from './base-configs'
import { garmentStatus } from './garment-status'

/** This many garments are read at once, which keeps the disk busy and leaves the thread time for other work. */
const AT_ONCE = 16

/** The status of every config in a workspace, in the order of their paths. */
export async function listGarments(workspace: string, gameDir?: string): Promise<GarmentStatus[]> {
  let parents: ReturnType<typeof extendedConfigs> | undefined
  const extended = (): ReturnType<typeof extendedConfigs> => {
    parents ??= extendedConfigs(workspace)
    return parents
  }
  const waiting = (await listConfigs(workspace)).entries()
  const gamesBeside = new Map<string, string | undefined>()
  const statuses: GarmentStatus[] = []
  const lane = async (): Promise<void> => {
    for (const [index, configPath] of waiting)
      statuses[index] = await garmentStatus({ configPath, workspace, gameDir }, { extended, gamesBeside })
  }
  await Promise.all(Array.from({ length: AT_ONCE }, lane))
  return statuses
}
