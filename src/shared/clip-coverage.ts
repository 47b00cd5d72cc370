/** How much of a game's motion a G5 report covers. */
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
