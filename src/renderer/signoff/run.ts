import type { RunSummary } from '../../shared/events'
import { saveEdits } from '../state/unsaved'
import { candidatesOf, signoffClient } from './store'

/** Saves what is being edited, and runs all that a sign-off needs, with the waivers written so far. */
export async function runForSignoff(configPaths: string[]): Promise<RunSummary[]> {
  await saveEdits()
  return signoffClient.runDeep(candidatesOf(configPaths))
}
