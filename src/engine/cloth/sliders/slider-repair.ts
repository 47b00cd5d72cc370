/** Repair at a slider's end. A body may have dozens of sliders, so a quick sweep first finds those that need it. */
import type { Body, Garment, Part } from '../../../shared/model'
import { frameTimes, samplePose } from '../../core/geometry/clip'
import { clothOf, dressed } from '../../core/geometry/dressed'
import { stancePose } from '../../core/geometry/stance'
import { EXTREMES } from '../../measure/penetration/extremes'
import { FrameMeter } from '../../measure/penetration/frame-meter'
import { thinned } from '../../measure/penetration/pose-list'
import { PosedScene } from '../../measure/penetration/posed-scene'
import type { RepairSettings } from '../repair/repair'
import { repairPositions } from '../repair/skin-garment'
import type { PartRules } from '../skin/part-rules'
import type { SliderOptions } from './add-sliders'

const FRAMES = { aClip: 8, inAll: 24 }
/** A slider needs repair when it adds this many square metres of poke to a pose. */
const ADDED_POKE = 2e-6

/** `garment`, `body` and `inner` are as they stand with every slider at 0. */
export function repairAtSliders(
  garment: Garment,
  body: Body,
  inner: Part[],
  rulesByPart: Record<string, PartRules>,
  repair: RepairSettings,
): SliderOptions['refine'] {
  const moments = repair.clips.flatMap((clip) => frameTimes(clip, FRAMES.aClip).map((seconds) => ({ clip, seconds })))
  const poses = [
    ...thinned(moments, FRAMES.inAll).map(({ clip, seconds }) => samplePose(body.rig, clip, seconds)),
    ...Object.values(EXTREMES).flatMap((stance) => stancePose(body.rig, stance) ?? []),
  ]
  const pokesOf = (worn: Garment, wearer: Body, under: Part[]): number[] => {
    const scene = new PosedScene(dressed(wearer, under), clothOf([worn]))
    const meter = new FrameMeter(scene, 0)
    return poses.map((pose) => {
      scene.setPose(pose)
      return meter.measure().total.pokeArea
    })
  }
  let before: number[] | undefined
  return async (slid, slidBody, slidInner) => {
    const known = before ?? pokesOf(garment, body, inner)
    before = known
    const isWorse = pokesOf(slid, slidBody, slidInner).some((area, pose) => area > known[pose] + ADDED_POKE)
    return isWorse ? repairPositions(slid, slidBody, rulesByPart, repair, slidInner) : slid
  }
}
