/** Measures the GLBs of several work folders by the same method. */
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { asList } from '../../../shared/config/fields'
import { penetrationSchema } from '../../../shared/config/penetration'
import type { Config } from '../../../shared/config/schema'
import type { EngineComparison, ExportFigures } from '../../../shared/engine-comparison'
import type { Body, Garment, Mesh, Pose, Vec3 } from '../../../shared/model'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import { Deformer } from '../../core/geometry/deformer'
import { boundsOf, mergeMeshes } from '../../core/geometry/mesh'
import { encodePng } from '../../core/image/image'
import { frameBounds } from '../../core/render/camera'
import { drawScene } from '../../core/render/draw'
import type { Camera, Rgb } from '../../core/render/scene'
import { silhouetteIou } from '../../core/render/silhouette'
import { readSkinnedGarment } from '../../io/gltf/read-skinned'
import { checkPenetration } from '../../measure/penetration/penetration-report'
import { loadPose } from '../../measure/penetration/pose-list'
import { readWorkState } from '../../project/work/work-state'

const PICTURE = { width: 420, height: 380, background: 'transparent' } as const
const SKIN: Rgb = [224, 172, 140]
const CLOTH: Rgb = [96, 132, 196]

type Measured = Pick<EngineComparison, 'silhouetteIou' | 'frame'> & { figures: ExportFigures[] }

export async function measureExports(config: Config, workDirs: string[], signal: AbortSignal): Promise<Measured> {
  const { body } = await loadBodyOf(config)
  // The keys that name parts are left out, since a studio's scripts may give parts other names in the GLB.
  const limits = penetrationSchema.parse({
    anim_pack: config.skin.anim_pack,
    ...config.expect.penetration,
    gape: undefined,
    ignore_parts: undefined,
  })
  const exports = await Promise.all(workDirs.map((workDir) => readExports(workDir, body)))
  const reports = await Promise.all(
    exports.map(({ garment }) => checkPenetration({ gate: 'g5', garment, body, limits, signal })),
  )
  const frames = reports[0].metrics.per_frame
  const clipFrames = frames.filter(({ source }) => source === 'clip')
  const worst = (clipFrames.length > 0 ? clipFrames : frames).reduce((a, b) => (b.poke_cm2 > a.poke_cm2 ? b : a))
  const pose = await loadPose(body, worst, asList(limits.anim_pack))
  const from = reports[0].failures.find(({ frame, rule }) => frame === worst.frame && rule === 'max_poke_cm2')
    ?.outward ?? [0.3, -1, 0]
  const bounds = boundsOf(posed(exports[0].garment, body, pose).positions)
  const camera = frameBounds(bounds, [from[0], from[1], 0.1], PICTURE.width / PICTURE.height)
  const meshes = exports.map(({ garment }) => mergeMeshes(garment.parts.map((part) => part.mesh)))
  const figures = exports.map(async ({ garment, bytes }, index): Promise<ExportFigures> => {
    const { min, max } = boundsOf(meshes[index].positions)
    const { worst_poke_cm2, mean_poke_cm2, worst_verts } = reports[index].metrics
    return {
      ...{ bytes, tris: meshes[index].indices.length / 3, metres: max.map((top, axis) => top - min[axis]) as Vec3 },
      ...{ worstPokeCm2: worst_poke_cm2, meanPokeCm2: mean_poke_cm2, worstVerts: worst_verts },
      picture: await draw(garment, body, pose, camera),
    }
  })
  const iou = meshes[1] && silhouetteIou(meshes[0], meshes[1])
  return { figures: await Promise.all(figures), frame: worst.frame, silhouetteIou: iou }
}

/** Reads the exports' shapes and weights, without their materials. */
async function readExports(workDir: string, body: Body): Promise<{ garment: Garment; bytes: number }> {
  const outputs = Object.keys(readWorkState(workDir).steps.export?.outputs ?? {})
  const files = outputs.filter((file) => /\.glb$/i.test(file)).map((file) => join(workDir, file))
  const garments = await Promise.all(files.map((file) => readSkinnedGarment(file, body)))
  return {
    garment: { parts: garments.flatMap(({ parts }) => parts), materials: [] },
    bytes: files.reduce((sum, file) => sum + statSync(file).size, 0),
  }
}

function posed({ parts }: Garment, { rig }: Body, pose: Pose): Mesh {
  const deformer = new Deformer(rig, pose)
  return mergeMeshes(parts.map((part) => (part.skin ? { ...part.mesh, positions: deformer.part(part) } : part.mesh)))
}

async function draw(garment: Garment, body: Body, pose: Pose, camera: Camera): Promise<Uint8Array> {
  const skin = { indices: body.mesh.indices, positions: new Deformer(body.rig, pose).mesh(body.mesh) }
  const objects = [
    { mesh: skin, color: SKIN },
    { mesh: posed(garment, body, pose), color: CLOTH },
  ]
  return new Uint8Array(await encodePng(await drawScene({ objects, camera }, PICTURE)))
}
