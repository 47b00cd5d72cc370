import type { Body, Garment } from '../../../shared/model'
import { parallelMap } from '../../core/threads/pool'
import { pictureTask } from './picture-task'
import type { MeasuredFrame } from './sweep'
import type { FrameFailure } from './verdict'

/** The failures to draw: one a frame, each clip's worst in turn, so that one bad clip cannot use up the budget. */
export function chooseFailures(failures: FrameFailure[], budget: number): FrameFailure[] {
  const drawn = new Set<string>()
  const turns = new Map<string, number>()
  const queued: { turn: number; failure: FrameFailure }[] = []
  for (const failure of failures.toSorted((a, b) => b.severity - a.severity)) {
    const { label, ref } = failure.frame
    if (drawn.has(label)) continue
    drawn.add(label)
    const group = ref.source === 'clip' ? `clip ${ref.clip}` : ref.source
    const turn = turns.get(group) ?? 0
    turns.set(group, turn + 1)
    queued.push({ turn, failure })
  }
  return queued
    .sort((a, b) => a.turn - b.turn)
    .slice(0, budget)
    .map(({ failure }) => failure)
}

const pictures = new WeakMap<MeasuredFrame, Map<string, Uint8Array>>()

/** Each failure's picture. It does not depend on the limits, so a remembered frame is drawn once. */
export async function picturesOf(
  { rig, mesh }: Body,
  { parts }: Garment,
  wanted: FrameFailure[],
): Promise<Uint8Array[]> {
  const keyOf = ({ failure }: FrameFailure): string => JSON.stringify([failure.part, failure.at])
  const known = (failed: FrameFailure): Uint8Array | undefined => pictures.get(failed.frame)?.get(keyOf(failed))
  const failures = wanted.filter((failed) => !known(failed))
  const drawn = await parallelMap(pictureTask, { body: { rig, mesh }, parts, failures }, failures.length)
  for (const [index, failed] of failures.entries())
    pictures.set(failed.frame, (pictures.get(failed.frame) ?? new Map()).set(keyOf(failed), drawn[index]))
  return wanted.map((failed) => known(failed) as Uint8Array)
}
