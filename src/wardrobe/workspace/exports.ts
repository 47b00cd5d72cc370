/** What a garment of a workspace has exported, and the state of its QC. */
import { stateOf } from '../../engine/pipeline/status/garment-state'
import { type Standing, standingOf } from '../../engine/pipeline/status/standing'
import { exportFileNames } from '../../engine/project/config/file-names'
import { InputError } from '../../shared/errors'
import type { GarmentRef } from '../../shared/status'
import type { WardrobeItem } from '../../shared/wardrobe/records'

interface SlotExport extends Pick<WardrobeItem, 'qc'> {
  slot: string
  path: string
}

export function slotExports(standing: Standing): SlotExport[] {
  const { state, detail } = stateOf(standing)
  return Object.entries(exportFileNames(standing.light.config)).flatMap(([slot, name]) =>
    standing.shipped.files
      .filter((file) => file.name === name)
      .map(({ path }) => ({ slot, path, qc: { state, detail } })),
  )
}

/** Gives nothing once the config has gone, is broken or no longer has the slot. */
export async function slotExport({ slot, ...ref }: GarmentRef & { slot: string }): Promise<SlotExport | undefined> {
  try {
    return slotExports(await standingOf(ref)).find((one) => one.slot === slot)
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}
