/** Corrective shapes: poke with and without them, in the clips that they were fitted to and in poses that they were not. */
import { readFileSync, statSync } from 'node:fs'
import { join, parse } from 'node:path'
import { blendPoses } from '../src/engine/cloth/correctives/pose-variants'
import { frameTimes, samplePose } from '../src/engine/core/geometry/clip'
import { linkEdges } from '../src/engine/core/geometry/edge-links'
import { countUpTo } from '../src/engine/core/geometry/join'
import { boundsOf, displacement, faceAreaVectors } from '../src/engine/core/geometry/mesh'
import { readBody } from '../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../src/engine/io/gltf/read-skinned'
import { findClips } from '../src/engine/measure/penetration/find-clips'
import { FrameMeter } from '../src/engine/measure/penetration/frame-meter'
import { PosedScene } from '../src/engine/measure/penetration/posed-scene'
import type { Body, Mesh, Part, Pose } from '../src/shared/model'
import type { PenetrationMetrics } from '../src/shared/reports'
import { drapeAsSource, UNSEEN } from './clipping'
import { BODY, baselineOf, DRAPED, PACK, type Row, seconds, timeCli } from './harness'
import { measureLibrary, runLibrary } from './library'
import { GARMENTS } from './refit'

const OTHER_PACK = 'anim/Mesh2Motion_addon_66bone.glb'
const FRAMES_A_CLIP = 3
const figure = (value = 0): string => String(Number(value.toFixed(2)))

export async function benchCorrectives(workspace: string): Promise<Row[]> {
  for (const [name, pattern] of Object.entries(UNSEEN)) drapeAsSource(workspace, name, pattern)
  const refitted = GARMENTS.map((mesh) => {
    const name = `refitted_${parse(mesh).name}`
    timeCli(workspace, ['new', mesh, '--body', BODY, '--name', name])
    return name
  })
  const rows: Row[] = []
  for (const name of [...Object.keys(UNSEEN), ...refitted, ...DRAPED]) {
    const body = Object.entries(UNSEEN).find(([template]) => template === name)?.[1].body ?? BODY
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
export async function shapeRows(workspace: string, name: string, bodyPath: string): Promise<Row[]> {
  const run = runLibrary(workspace, name, 'shaped', { correctives: true })
  const report = join(workspace, 'work', `${name}_shaped`, 'qc', 'g5.json')
  const metrics: PenetrationMetrics = JSON.parse(readFileSync(report, 'utf8')).metrics
  const { without_correctives: plain, per_clip = [] } = metrics
  const body = await readBody(join(workspace, bodyPath))
  const { parts } = await readSkinnedGarment(run.glb, body)
  const posesOf = async (pack: string): Promise<Pose[]> =>
    (await findClips(body, 'all', [join(workspace, pack)])).found.flatMap(({ clip }) =>
      frameTimes(clip, FRAMES_A_CLIP).map((time) => samplePose(body.rig, clip, time)),
    )
  const own = await posesOf(PACK)
  const blends = own.map((pose, index) => blendPoses(pose, own[(index * 37 + 50) % own.length], () => 0.5))
  const [inOwn, inOther, inBlends] = [own, await posesOf(OTHER_PACK), blends].map((poses) =>
    compare(body, parts, poses),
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
    row('mean poke in Mesh2Motion, cm²', pair(...inOther.poke), 'a third'),
    row('mean poke in blends, cm²', pair(...inBlends.poke), 'a third'),
    row('stretch_p99', pair(plain?.stretch_p99, metrics.stretch_p99), 'no more'),
    row('edges folded past 90°', pair(...inOwn.creases), 'no more'),
    row('depth under the floor, mm', pair(...inOwn.sunk), 'no more'),
    row('largest move by the shapes, mm', figure(inOwn.moveMm)),
    row(
      'shapes and file',
      `${shapes} on ${triangles} triangles, ${figure(statSync(run.glb).size / 2 ** 20)} MB`,
      '48; 3 MB more at 4,000',
    ),
    row('whole process', `${seconds(run.ms)}, ${Math.round(run.peakMb)} MB`, '1024 MB'),
  ]
}

/** Means over the poses, without the shapes and with them. */
function compare(
  body: Body,
  parts: Part[],
  poses: Pose[],
): Record<'poke' | 'creases' | 'sunk', number[]> & { moveMm: number } {
  const scenes = [parts.map((part) => ({ ...part, driver: undefined })), parts].map(
    (worn) => new PosedScene(body, worn),
  )
  const meters = scenes.map((scene) => new FrameMeter(scene, 1))
  const result = { poke: [0, 0], creases: [0, 0], sunk: [0, 0], moveMm: 0 }
  for (const pose of poses) {
    for (const [index, scene] of scenes.entries()) {
      scene.setPose(pose)
      const floor = Math.min(0, boundsOf(scene.solid.mesh.positions).min[2])
      result.poke[index] += (meters[index].measure().total.pokeArea * 1e4) / poses.length
      result.creases[index] += foldedEdges(scene.cloth) / poses.length
      result.sunk[index] += (Math.max(0, floor - boundsOf(scene.cloth.positions).min[2]) * 1000) / poses.length
    }
    result.moveMm = Math.max(
      result.moveMm,
      displacement(scenes[0].cloth.positions, scenes[1].cloth.positions).max * 1000,
    )
  }
  return result
}

function foldedEdges(mesh: Mesh): number {
  const across = new Int32Array(mesh.indices.length)
  linkEdges(mesh.indices, mesh.positions.length / 3, countUpTo(across.length), across)
  const normals = faceAreaVectors(mesh)
  return across.filter((other, corner) => {
    const [a, b] = [corner - (corner % 3), other - (other % 3)]
    return (
      other > corner && normals[a] * normals[b] + normals[a + 1] * normals[b + 1] + normals[a + 2] * normals[b + 2] < 0
    )
  }).length
}
