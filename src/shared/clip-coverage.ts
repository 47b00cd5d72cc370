/** How much of a game's motion a G5 report covers. */
import { ALL_CLIPS, asList } from './config/fields'
import type { KeyPath } from './config/json'
import { pinnedKey } from './config/qc'
import type { Config } from './config/schema'
import type { PenetrationMetrics } from './reports'

/** "3 of 43 clips", or nothing when there is no clip pack or the report does not say. */
export function clipCoverage(metrics: Partial<PenetrationMetrics> = {}): string | undefined {
  const { checked_clips = 0, library_clips } = metrics
  return library_clips ? `${checked_clips} of ${library_clips} ${library_clips === 1 ? 'clip' : 'clips'}` : undefined
}

export function guessedClipNote(wanted: string, clip: string): string {
  const alias = JSON.stringify({ [wanted]: clip }).replace('":"', '": "')
  return `No clip is named ${wanted}, so ${clip} was taken as a guess. Confirm it, or name another, with "clip_aliases": ${alias}.`
}

/** The `qc.deep` of a new config: every frame of every clip. */
export const WHOLE_LIBRARY = { expect: { penetration: { clips: ALL_CLIPS, frames_per_clip: 'all' } } }

/** The edits that make deep QC check every frame of every clip. There are none if it checks every clip already. */
export function wholeLibraryEdits({ qc, expect }: Config): { path: KeyPath; value: string }[] {
  const isPinned = (key: string): boolean =>
    qc?.pin.some((pin) => pinnedKey(pin) === `expect.penetration.${key}`) ?? false
  const clips = (isPinned('clips') ? expect : qc?.deep?.expect)?.penetration?.clips
  if (asList(clips).includes(ALL_CLIPS)) return []
  return Object.entries(WHOLE_LIBRARY.expect.penetration).map(([key, value]) => ({
    path: [...(isPinned(key) ? [] : ['qc', 'deep']), 'expect', 'penetration', key],
    value,
  }))
}
