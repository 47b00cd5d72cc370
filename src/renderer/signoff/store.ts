import { type SignoffCandidate, signoffApi } from '../../shared/api/signoff'
import type { Waiver } from '../../shared/signoff'
import { clientOf } from '../api/client'
import { editorClient, noteKept, useKept } from '../state/unsaved'

export const signoffClient = clientOf(signoffApi)

/** The waivers that the artist has written for a garment and that are not yet in a sign-off. */
const waiversOf = (configPath: string): Waiver[] => useKept.getState()[configPath]?.waivers ?? []

export function setWaivers(configPath: string, waivers: Waiver[]): void {
  noteKept(configPath, { waivers })
  void editorClient.keepWaivers({ configPath, waivers })
}

const otherWaivers = (configPath: string, gate: Waiver['gate']): Waiver[] =>
  waiversOf(configPath).filter((waiver) => waiver.gate !== gate)

export function withdrawWaiver(configPath: string, gate: Waiver['gate']): void {
  setWaivers(configPath, otherWaivers(configPath, gate))
}

export function addWaiver(configPath: string, waiver: Waiver): void {
  setWaivers(configPath, [...otherWaivers(configPath, waiver.gate), waiver])
}

export function candidatesOf(configPaths: string[]): SignoffCandidate[] {
  return configPaths.map((configPath) => ({ configPath, waivers: waiversOf(configPath) }))
}

/** A value that changes when the waivers of these garments do. */
export function useWaiversKey(configPaths: string[]): string {
  return useKept(() => JSON.stringify(candidatesOf(configPaths)))
}
