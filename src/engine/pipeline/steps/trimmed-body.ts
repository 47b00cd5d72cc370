import { basename } from 'node:path'
import type { Body, Garment } from '../../../shared/model'
import type { ExportFile } from '../../cloth/export/export-file'
import { findHiddenFaces } from '../../cloth/hidden-skin/hidden-faces'
import { withSolidMaterials } from '../../cloth/hidden-skin/solid-materials'
import { selectFaces } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { replacedFaces } from '../../core/geometry/replaced-skin'
import { bodyAtSliders, garmentAtSliders, sharedSliders } from '../../core/geometry/sliders'
import { wholeBody } from '../../core/geometry/whole-body'
import { gatherSkin } from '../../io/gltf/surfaces'
import { writeGlb } from '../../io/gltf/write-glb'
import { thinned } from '../../measure/penetration/pose-list'
import type { StepContext } from '../../project/work/step-context'
import { exportPoses } from './export-poses'

const BODY_MASK_VERSION = 1
const FRAMES_A_SLIDER = 60

/** `<stem>_body.glb`, the body without the skin that the garment hides, and `<stem>_body_mask.json`, which lists it. */
export async function trimmedBodyFiles(
  context: StepContext,
  body: Body,
  garment: Garment,
  stem: string,
): Promise<ExportFile[]> {
  const { clips, poses, covered } = context.config.export?.hide_body
    ? await coveredSkin(context, body, garment)
    : { clips: [], poses: 0, covered: [] }
  const replaced = replacedFaces(body, garment.parts)
  // The file keeps hair, eyes and worn clothes, and the mask counts their faces too.
  const { mesh } = wholeBody(body)
  const hidden = Uint32Array.from(
    new Set([...covered, ...replaced]),
    (face) => body.whole?.skinFaces[face] ?? face,
  ).sort()
  const faceCount = mesh.indices.length / 3
  if (hidden.length === 0)
    context.log('warn', 'All of the skin can be seen in some pose, past the cloth or through it, so the body is whole.')
  else if (replaced.length > 0)
    context.log(
      'warn',
      `The outfit is worn in place of the skin, and was checked only on ${stem}_body.glb. The game must show that body with it.`,
      'trimmed_body',
    )
  else context.log('info', 'Skin that can be seen up a hem or a sleeve, or down a collar, stays in the trimmed body.')
  for (const message of body.notKept ?? []) context.log('warn', `In the trimmed body: ${message}`, 'not_kept')
  const isHidden = new Set(hidden)
  const { cloth, vertices } = selectFaces(
    mesh,
    countUpTo(faceCount).filter((face) => !isHidden.has(face)),
  )
  const meshes = [{ name: 'BODY', mesh: cloth, skin: gatherSkin(mesh.skin, vertices) }]
  const mask = {
    version: BODY_MASK_VERSION,
    body: basename(context.config.body),
    faces: faceCount,
    clips,
    poses,
    hidden_faces: Array.from(hidden),
  }
  return [
    {
      name: `${stem}_body.glb`,
      bytes: await writeGlb({ rig: body.rig, meshes, materials: body.materials }),
      summary: `${faceCount - hidden.length} triangles`,
    },
    {
      name: `${stem}_body_mask.json`,
      bytes: new TextEncoder().encode(`${JSON.stringify(mask)}\n`),
      summary: `${hidden.length} of the body's ${faceCount} triangles hidden`,
    },
  ]
}

/** The faces that stay covered in every pose, with the clips and the number of poses that were searched. */
async function coveredSkin(
  context: StepContext,
  body: Body,
  garment: Garment,
): Promise<{ clips: string[]; poses: number; covered: Uint32Array }> {
  const { clips, ...poses } = await exportPoses(context, body, 'all', context.config.export?.hide_clips)
  context.log('info', `Looking for skin that stays hidden in ${poses.frames.length + poses.held.length} poses.`)
  const solid = await withSolidMaterials(garment)
  const afterPose = (done: number, total: number): void => {
    context.signal.throwIfAborted()
    context.progress(done, total)
  }
  let hidden = findHiddenFaces(body, solid, poses, afterPose)
  // The trimmed body keeps its sliders, so its holes must stay hidden at each one's end too.
  for (const name of sharedSliders(body, garment.parts)) {
    if (hidden.length === 0) break
    const sliders = { [name]: 1 }
    const some = { ...poses, frames: thinned(poses.frames, FRAMES_A_SLIDER) }
    const still = new Set(
      findHiddenFaces(bodyAtSliders(body, sliders), garmentAtSliders(solid, body.rig, sliders), some, afterPose),
    )
    hidden = hidden.filter((face) => still.has(face))
  }
  return { clips, poses: poses.frames.length + poses.held.length, covered: hidden }
}
