/** What a sign-off asks of a garment. */

import { homedir } from 'node:os'
import { basename, dirname, resolve, sep } from 'node:path'
import { guessedClipNote } from '../../../shared/clip-coverage'
import type { Concern, ConcernId } from '../../../shared/concerns'
import { ALL_CLIPS, asList } from '../../../shared/config/fields'
import type { Config } from '../../../shared/config/schema'
import { penetrationMetrics } from '../../../shared/qc-figures'
import type { GateReport } from '../../../shared/reports'
import type { Blocker } from '../../../shared/signoff'
import { studioBlindSpots } from '../../adapters/studio/blind-spots'
import type { Resolution } from '../../project/config/resolve'
import type { StepRecord } from '../../project/work/work-state'
import { type StageRange, stageRange } from '../plan/plan'

/** The stages that must be up to date, each with its gate. Some faults show only in the game, if there is one. */
export function signoffRange(resolution: Resolution): StageRange {
  return stageRange(resolution, { to: resolution.gameDir && resolution.config.export ? 'verify' : 'export' })
}

/** One fault for each kind of warning that needs a waiver. No path of this machine is left in it. */
export function concernFaults(resolution: Resolution, records: StepRecord[]): (Blocker & { gate: ConcernId })[] {
  const concerns = [...records.flatMap((record) => record.concerns ?? []), ...ignoredParts(resolution.config)]
  return [...new Set(concerns.map(({ id }) => id))].map((gate) => {
    const messages = new Set(concerns.filter(({ id }) => id === gate).map(({ message }) => message))
    return { gate, message: portableText(resolution, [...messages].join(' ')) }
  })
}

function ignoredParts({ parts, expect }: Config): Concern[] {
  const ignored = (expect.penetration?.ignore_parts ?? []).filter((name) => parts[name]?.type === 'cloth')
  return ignored.map((name) => ({
    id: 'ignored_parts',
    message: `${name} is exported, but it is in ignore_parts, so no gate checked it for clipping.`,
  }))
}

/** Lists the inner garments' GLBs that were read from a work folder, which neither the game nor a clone has. */
export function unexportedInner({ config, workspace, workDir }: Resolution, records: StepRecord[]): string[] {
  if (asList(config.wear_over).length === 0) return []
  const inputs = new Set(records.flatMap(({ inputs }) => Object.keys(inputs).map((path) => resolve(workspace, path))))
  return [...inputs]
    .filter((path) => basename(dirname(path)) === 'export' && resolve(path, '../../..') === dirname(workDir))
    .map((path) => `It was checked over ${basename(path)}, which is not exported. Export that garment first.`)
}

/** A message with its paths relative to the workspace, the game or the user's home folder. */
export function portableText({ workspace, gameDir }: Resolution, text: string): string {
  const roots = [
    [workspace, ''],
    [gameDir, '<game>/'],
    [homedir(), '~/'],
  ]
  return roots.reduce(
    (rest, [root, name = '']) => (root && dirname(root) !== root ? rest.replaceAll(root + sep, name) : rest),
    text,
  )
}

/**
 * Lists the reasons why G5 did not really check the garment. They cannot be waived, since a waiver accepts only a known
 * fault.
 */
export function blindSpots({ expect }: Config, g5: GateReport | undefined): string[] {
  if (!expect.penetration) return ['Penetration is not checked. Add expect.penetration to the config.']
  if (!g5) return []
  const metrics = penetrationMetrics(g5)
  if (!metrics) return studioBlindSpots(expect.penetration, g5)
  const requested =
    expect.penetration.pose_source === 'synthetic'
      ? []
      : asList(expect.penetration.clips).filter((clip) => clip !== ALL_CLIPS)
  const missing = new Set([...metrics.missing_clips, ...requested.filter((clip) => !metrics.resolved_clips[clip])])
  const spots = [...missing].map((clip) =>
    clip === ALL_CLIPS
      ? 'G5 found no clip to check. Add a pack to anim_pack, or skip fewer clips.'
      : `No clip pack has the clip "${clip}". Add a pack or an alias, or set the deep profile's clips.`,
  )
  const resolved = Object.entries(metrics.resolved_clips)
  spots.push(...resolved.flatMap(([wanted, { clip, guessed }]) => (guessed ? [guessedClipNote(wanted, clip)] : [])))
  if (resolved.length > 0 && resolved.every(([, { still_bones }]) => still_bones)) {
    const bones = resolved[0][1].still_bones?.join(', ')
    spots.push(
      `No clip moves the bones under the garment (${bones}). Use clips that were made for this body's skeleton.`,
    )
  }
  if (metrics.parts.length === 0) spots.push('G5 checked no part. Take a cloth part out of ignore_parts.')
  if (metrics.per_frame.every((frame) => frame.source === 'rest')) spots.push('G5 checked the rest pose alone.')
  return spots
}
