/** Corrective shapes: poke with and without them, in the clips that they were fitted to and in poses that they were not. */
import { readFileSync, statSync } from 'node:fs'
import { join, parse } from 'node:path'
import { blendPoses } from '../src/engine/cloth/correctives/pose-variants'
import { frameTimes, samplePose } from '../src/engine/core/geometry/clip'
import { readBody } from '../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../src/engine/io/gltf/read-skinned'
import { findClips } from '../src/engine/measure/penetration/find-clips'
import type { Clip, Pose } from '../src/shared/model'
import type { PenetrationMetrics } from '../src/shared/reports'
import { drapeAsSource, TEMPLATES } from './clipping'
import { BODY, baselineOf, DRAPED, figure, PACK, type Row, seconds, timeCli } from './harness'
import { measureLibrary, runLibrary } from './library'
import { GARMENTS } from './refit'
import { joltsIn, looksIn, meanOf, pokesIn } from './shape-figures'

const OTHER_PACK = 'anim/Mesh2Motion_addon_66bone.glb'
/** In this clip of the other pack, skinning collapses the body's own hips. */
const FOLDED_CLIP = 'Meditate'
const FRAMES_A_CLIP = 3

export async function benchCorrectives(workspace: string): Promise<Row[]> {
  for (const [name, pattern] of Object.entries(TEMPLATES)) drapeAsSource(workspace, name, pattern)
  const refitted = GARMENTS.map((mesh) => {
    const name = `refitted_${parse(mesh).name}`
    timeCli(workspace, ['new', mesh, '--body', BODY, '--name', name])
    return name
  })
  const rows: Row[] = []
  for (const name of [...Object.keys(TEMPLATES), ...refitted, ...DRAPED]) {
    const body = Object.entries(TEMPLATES).find(([template]) => template === name)?.[1].body ?? BODY
    const baseline = refitted.includes(name) ? undefined : baselineOf(workspace, name, 1, ['--library'])
    const poke = baseline && measureLibrary(workspace, baseline.glb, body).mean_poke_cm2
    rows.push(...(await shapeRows(workspace, name, body)))
    if (baseline)
      rows.push({
        work: `${name}: the baseline's mean poke and time`,
        measured: `${figure(poke)} cm², ${seconds(baseline.ms)}`,
        target: '100x; 3x',
      })
  }
  return rows
}

/** Each pair is without the shapes, then with them. */
async function shapeRows(workspace: string, name: string, bodyPath: string): Promise<Row[]> {
  const run = runLibrary(workspace, name, 'shaped', { correctives: true })
  const report = join(workspace, 'work', `${name}_shaped`, 'qc', 'g5.json')
  const metrics: PenetrationMetrics = JSON.parse(readFileSync(report, 'utf8')).metrics
  const { without_correctives: plain, per_clip = [] } = metrics
  const body = await readBody(join(workspace, bodyPath))
  const { parts } = await readSkinnedGarment(run.glb, body)
  const clipsOf = async (pack: string): Promise<Clip[]> =>
    (await findClips(body, 'all', [join(workspace, pack)])).found.map(({ clip }) => clip)
  const posesOf = (clip: Clip, frames: number | 'all'): Pose[] =>
    frameTimes(clip, frames).map((time) => samplePose(body.rig, clip, time))
  const [ownClips, otherClips] = [await clipsOf(PACK), await clipsOf(OTHER_PACK)]
  const [own, other] = [ownClips, otherClips].map((clips) => clips.flatMap((clip) => posesOf(clip, FRAMES_A_CLIP)))
  const blends = own.map((pose, index) => blendPoses(pose, own[(index * 37 + 50) % own.length], () => 0.5))
  const [inOwn, inOther, inBlends] = [own, other, blends].map((poses) => pokesIn(body, parts, poses))
  const isUpright = (_: number, frame: number): boolean =>
    otherClips[Math.floor(frame / FRAMES_A_CLIP)].name !== FOLDED_CLIP
  const mostAdded = ([without, shaped]: number[][]): number => Math.max(...shaped.map((area, i) => area - without[i]))
  const looks = looksIn(body, parts, own)
  const jolts = joltsIn(
    body,
    parts,
    ownClips.map((clip) => posesOf(clip, 'all')),
  )
  const pair = (...values: (number | undefined)[]): string => values.map(figure).join(' to ')
  const row = (work: string, measured: string, target = ''): Row => ({ work: `${name}: ${work}`, measured, target })
  const shapes = new Set(parts.flatMap(({ mesh }) => mesh.targets?.map((target) => target.name) ?? [])).size
  const triangles = parts.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0)
  return [
    row('mean poke, cm²', pair(plain?.mean_poke_cm2, metrics.mean_poke_cm2), '0.1'),
    row('worst frame, cm²', pair(plain?.worst_poke_cm2, metrics.worst_poke_cm2), '5'),
    row(
      'clips with no frame over 1 cm²',
      String(per_clip.filter(({ worst_poke_cm2 }) => worst_poke_cm2 <= 1).length),
      '41',
    ),
    row('mean poke in Mesh2Motion, cm²', pair(...inOther.map(meanOf)), 'a third'),
    row(`the same without ${FOLDED_CLIP}`, pair(...inOther.map((areas) => meanOf(areas.filter(isUpright))))),
    row('mean poke in blends, cm²', pair(...inBlends.map(meanOf)), 'a third'),
    row(
      'most poke that the shapes add to a frame, cm²',
      `${figure(mostAdded(inOwn))}; in Mesh2Motion ${figure(mostAdded(inOther))}`,
    ),
    row('stretch_p99', pair(plain?.stretch_p99, metrics.stretch_p99), 'no more'),
    row('edges folded past 90°', pair(...looks.map(({ folds }) => folds)), 'no more'),
    row('bared skin, cm²', pair(...looks.map(({ bared }) => bared)), 'no more'),
    row('depth under the floor, mm', pair(...looks.map(({ sunk }) => sunk)), 'no more'),
    row(
      'mean and worst jolt, mm',
      `${pair(...jolts.map(({ mean }) => mean))}; ${pair(...jolts.map(({ worst }) => worst))}`,
      'no popping',
    ),
    row(
      'shapes and file',
      `${shapes} on ${triangles} triangles, ${figure(statSync(run.glb).size / 2 ** 20)} MB`,
      '48; 3 MB more at 4,000',
    ),
    row('whole process', `${seconds(run.ms)}, ${Math.round(run.peakMb)} MB`, '1024 MB'),
  ]
}
