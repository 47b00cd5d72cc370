/** The `prepare` stage's work for a config with `refit`. */

import type { RefitConfig } from '../../../shared/config/refit'
import { InputError } from '../../../shared/errors'
import type { Body, Cloth, Material, Mesh } from '../../../shared/model'
import { loadBody } from '../../adapters/sources/body-cache'
import type { Alignment } from '../../cloth/prepare/align'
import { SEAT_POINTS } from '../../cloth/prepare/seat'
import { alignmentOn, describeWearingFor, findWearingFor, refitWorn } from '../../cloth/refit/any-build'
import { poseRecord } from '../../cloth/refit/describe'
import { skeletonAlignment } from '../../cloth/refit/extremity'
import { areGlovesFor, glovesAlignment, glovesBoneNames } from '../../cloth/refit/gloves'
import { scatter } from '../../cloth/refit/outer-points'
import { refitBetweenBodies, type VertexMarks } from '../../cloth/refit/refit-cloth'
import { gather } from '../../core/geometry/cloth'
import { joinMeshes } from '../../core/geometry/join'
import { portablePath } from '../../io/files/portable-path'
import type { StepContext } from '../../project/work/step-context'
import { settleAlignment } from './settle-alignment'

interface Refitted {
  positions: Float32Array
  alignment: Alignment
  /** The name of the body's bone for each of the source's, where the refit has paired them. */
  boneNames?: Map<string, string>
}

/** Refits `cloths`, which are in source units. They move as one, so that no seam between them opens. */
export async function refitParts(
  context: StepContext,
  refit: RefitConfig,
  cloths: Cloth[],
  names: string[],
  materials: Material[],
  body: Body,
): Promise<{ cloths: Cloth[] } & Omit<Refitted, 'positions'>> {
  const { mesh, vertices } = joinMeshes(cloths)
  const marks = { isHard: new Uint8Array(mesh.positions.length / 3), isKept: new Uint8Array(mesh.positions.length / 3) }
  cloths.forEach(({ indices, faceMaterials }, part) => {
    const { weights, replaces_skin } = context.config.parts[names[part]]
    const isHard = materials.map((material) => weights.startsWith('rigid:') || isMetal(material))
    indices.forEach((vertex, corner) => {
      if (isHard[faceMaterials[(corner / 3) | 0]]) marks.isHard[vertices[part][vertex]] = 1
      if (replaces_skin) marks.isKept[vertices[part][vertex]] = 1
    })
  })
  try {
    const { positions, ...placement } = refit.from_body
      ? await fromOtherBody(context, refit.from_body, refit, mesh, body, marks)
      : await fromUnknownAvatar(context, refit, mesh, body, marks)
    return {
      cloths: cloths.map((cloth, part) => ({ ...cloth, positions: gather(positions, 3, vertices[part]) })),
      ...placement,
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    throw error.problem.file ? error : new InputError({ file: context.configPath, place: 'refit', ...error.problem })
  }
}

/** glTF's default is fully metallic and fully rough, which says only that nobody set the material. */
function isMetal(material: Material): boolean {
  return material.metallic > 0.5 && material.roughness < 1 && !material.metallicRoughnessTexture
}

async function fromUnknownAvatar(
  context: StepContext,
  refit: RefitConfig,
  cloth: Mesh,
  body: Body,
  marks: VertexMarks,
): Promise<Refitted> {
  const wearing = await findWearingFor(cloth, body, { ...refit, align: context.config.align })
  context.signal.throwIfAborted()
  context.record('align', wearing.alignment)
  context.record('refit', poseRecord(wearing))
  context.log('info', `Refitting: ${describeWearingFor(wearing, body)}.`)
  const alignment = alignmentOn(body, wearing.figure.body, wearing.alignment)
  return { positions: await refitWorn(cloth, wearing, body, marks), alignment }
}

async function fromOtherBody(
  context: StepContext,
  path: string,
  refit: RefitConfig,
  cloth: Mesh,
  body: Body,
  marks: VertexMarks,
): Promise<Refitted> {
  if (refit.size !== 1 || refit.lift_mm !== 0) {
    throw new InputError({
      message: 'With "from_body" the garment keeps the size and height that it has there.',
      fix: 'Remove "size" and "lift_mm", or "from_body".',
    })
  }
  const { body: other, files } = await loadBody(path, context)
  for (const file of files.keys()) context.dependOn(file)
  const areGloves = areGlovesFor(other, body)
  const alignment = areGloves
    ? skeletonAlignment(other)
    : await settleAlignment(context, scatter(cloth, SEAT_POINTS).points, other.mesh)
  context.record('refit', { from_body: portablePath(context.workspace, path) })
  context.log('info', 'Refitting from the body that it was made for.')
  const positions = await refitBetweenBodies(cloth, alignment, other, body, marks)
  if (areGloves) return { positions, alignment: glovesAlignment(other, body), boneNames: glovesBoneNames(other, body) }
  return { positions, alignment: alignmentOn(body, other, alignment) }
}
