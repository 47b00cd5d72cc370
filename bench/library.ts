/** Every frame of every clip: speed and visible poke beside the baseline's, and the figure beside a count of pixels. */
import { join } from 'node:path'
import { frameTimes, samplePose } from '../src/engine/core/geometry/clip'
import { readBody } from '../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../src/engine/io/gltf/read-skinned'
import { findClips } from '../src/engine/measure/penetration/find-clips'
import { FrameMeter } from '../src/engine/measure/penetration/frame-meter'
import { PosedScene } from '../src/engine/measure/penetration/posed-scene'
import { WHOLE_LIBRARY } from '../src/shared/clip-coverage'
import type { PenetrationMetrics } from '../src/shared/reports'
import { pokePixelsCm2 } from '../test/helpers/poke-pixels'
import {
  BODY,
  baselineOf,
  DRAPED,
  figure,
  onlyGlb,
  PACK,
  type Row,
  seconds,
  type TimedRun,
  timeCli,
  writeConfig,
} from './harness'

const HARD_CLIPS = [
  'Crouch_Fwd_Loop',
  'Fixing_Kneeling',
  'Roll',
  'Jump_Start',
  'Sprint_Loop',
  'Sitting_Idle_Loop',
  'Sword_Attack',
]
const PICTURE_SIZE = 400

export async function benchLibrary(workspace: string): Promise<Row[]> {
  const rows: Row[] = []
  for (const name of DRAPED) rows.push(...(await libraryRows(workspace, name)))
  return rows
}

/** Runs a config from census to export with deep QC on the whole library, and gives the GLB. */
export function runLibrary(workspace: string, name: string, variant: string, skin: object): TimedRun & { glb: string } {
  const own = `${name}_${variant}`
  const penetration = { ...WHOLE_LIBRARY.expect.penetration, pose_source: 'clips', max_render_frames: 0 }
  const qc = { pin: ['anim_pack'], deep: { gate_stop: false, expect: { penetration } } }
  // The baseline checks no outline. A garment whose parts have no `tris` still needs its budget, to be reduced.
  const config = { extends: `${name}.json`, skin, qc, ...(DRAPED.includes(name) && { expect: { budget: null } }) }
  const run = timeCli(workspace, ['run', writeConfig(workspace, own, config), '--qc', 'deep'])
  return { ...run, glb: onlyGlb(join(workspace, 'out', own)) }
}

export function measureLibrary(workspace: string, glb: string, body = BODY, pack = PACK): PenetrationMetrics {
  const args = ['check', glb, '--body', body, '--anim', pack, '--clips', 'all', '--frames', 'all', '--json']
  return JSON.parse(timeCli(workspace, args).stdout).metrics
}

async function libraryRows(workspace: string, name: string): Promise<Row[]> {
  const baseline = baselineOf(workspace, name, 1, ['--library'])
  const sameWork = runLibrary(workspace, name, 'plain', { repair: false })
  const repaired = runLibrary(workspace, name, 'repaired', { correctives: true })
  const [base, own] = [baseline.glb, repaired.glb].map((glb) => measureLibrary(workspace, glb))
  const clean = ({ per_clip = [] }: PenetrationMetrics): number =>
    per_clip.filter(({ worst_poke_cm2 }) => worst_poke_cm2 <= 1).length
  const speed = ({ ms, peakMb }: TimedRun): string =>
    `${seconds(ms)} against ${seconds(baseline.ms)}: ${(baseline.ms / ms).toFixed(1)}x, ${Math.round(peakMb)} MB`
  const row = (work: string, measured: string, target = ''): Row => ({ work: `${name}: ${work}`, measured, target })
  return [
    row("the baseline's work", speed(sameWork), '10x'),
    row('with repair and shapes', speed(repaired), '3x, 1024 MB'),
    row('mean poke with both, cm²', `${figure(own.mean_poke_cm2)} against ${figure(base.mean_poke_cm2)}`),
    row('worst frame with both, cm²', `${figure(own.worst_poke_cm2)} against ${figure(base.worst_poke_cm2)}`),
    row(`clips of ${own.library_clips} with no frame over 1 cm²`, `${clean(own)} against ${clean(base)}`),
    row('mean poke in 21 hard poses, and from pixels, cm²', await besidePixels(workspace, repaired.glb)),
    row("the same for the baseline's garment", await besidePixels(workspace, baseline.glb)),
  ]
}

async function besidePixels(workspace: string, glb: string): Promise<string> {
  const body = await readBody(join(workspace, BODY))
  // Without its shapes a garment has poke to count.
  const scene = new PosedScene(
    body,
    (await readSkinnedGarment(glb, body)).parts.map((part) => ({ ...part, driver: undefined })),
  )
  const meter = new FrameMeter(scene, 0)
  const { found } = await findClips(body, HARD_CLIPS, [join(workspace, PACK)])
  const poses = found.flatMap(({ clip }) => frameTimes(clip, 3).map((time) => samplePose(body.rig, clip, time)))
  const sums = { measured: 0, counted: 0, difference: 0 }
  for (const pose of poses) {
    scene.setPose(pose)
    const [measured, counted] = [meter.measure().total.pokeArea * 1e4, await pokePixelsCm2(scene, PICTURE_SIZE)]
    sums.measured += measured
    sums.counted += counted
    sums.difference += Math.abs(measured - counted)
  }
  const mean = (sum: number): string => figure(sum / poses.length)
  return `${mean(sums.measured)} and ${mean(sums.counted)}; they differ by ${mean(sums.difference)} a pose`
}
