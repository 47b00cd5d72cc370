import { create } from 'zustand'
import { type OutfitResult, outfitApi } from '../../shared/api/outfit'
import { clientOf } from '../api/client'
import { runGarments } from '../state/runs'
import { saveEdits } from '../state/unsaved'

export const outfitClient = clientOf(outfitApi)

export interface OutfitChoice {
  /** Configs and GLBs, innermost first. */
  paths: string[]
  /** The last result, with the layers that it was of and their revisions. */
  checked?: { paths: string[]; revisions: string; result: OutfitResult }
}

/** Each garment's outfit, by its config, for as long as the window is open. */
export const useOutfits = create<Record<string, OutfitChoice>>(() => ({}))

/** Sets `wear_over` and runs both garments. The inner one comes from the cache unless it has changed. */
export async function wearOver(configPath: string, innerPath: string): Promise<void> {
  await saveEdits()
  await outfitClient.wearOver({ configPath, innerPath })
  await runGarments({ configPaths: [innerPath, configPath], qc: 'light' })
}
