import { create } from 'zustand'
import { type SignoffCandidate, signoffApi } from '../../shared/api/signoff'
import type { Waiver } from '../../shared/signoff'
import { clientOf } from '../api/client'

export const signoffClient = clientOf(signoffApi)

/** Waivers that the artist has written and that are not yet in a sign-off, by config path. */
export const useWaivers = create<Record<string, Waiver[] | undefined>>(() => ({}))

export function withdrawWaiver(configPath: string, gate: Waiver['gate']): void {
  useWaivers.setState((all) => ({ [configPath]: all[configPath]?.filter((waiver) => waiver.gate !== gate) }))
}

export function addWaiver(configPath: string, waiver: Waiver): void {
  withdrawWaiver(configPath, waiver.gate)
  useWaivers.setState((all) => ({ [configPath]: [...(all[configPath] ?? []), waiver] }))
}

export function candidatesOf(configPaths: string[]): SignoffCandidate[] {
  return configPaths.map((configPath) => ({ configPath, waivers: useWaivers.getState()[configPath] ?? [] }))
}
