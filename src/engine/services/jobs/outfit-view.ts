/** An outfit as the 3D view draws it: one model, and one list of matrices a frame, for all of its garments. */
import type { OutfitView, SliderTargets } from '../../../shared/api/outfit'
import type { ViewFrame, ViewMesh, ViewStage } from '../../../shared/api/viewport'
import type { Config } from '../../../shared/config/schema'
import type { Body, Cloth, Garment, MorphTarget } from '../../../shared/model'
import type { GarmentRef } from '../../../shared/status'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import { concat, gather, wedgeVertices } from '../../core/geometry/cloth'
import { sharedSliders } from '../../core/geometry/sliders'
import { swungBodyBones } from '../../core/geometry/swing-playback'
import type { Job } from '../../core/threads/job'
import { readSlots } from '../../pipeline/steps/read-slots'
import { resolveConfig } from '../../project/config/resolve'
import { filesOf } from '../outfit/read-outfit'
import { clipFrames, clipNames } from '../preview/motion'
import { garmentAt } from '../preview/stages'
import { bodyModel, garmentModel } from '../preview/view-model'

type OutfitRequest = GarmentRef & { paths: string[] }

async function load({
  configPath,
  workspace,
  paths,
}: OutfitRequest): Promise<{ config: Config; body: Body; garments: Garment[] }> {
  const { config } = await resolveConfig({ configPath, workspace, qc: 'deep' })
  const { body } = await loadBodyOf(config)
  const garments = await Promise.all(
    paths.map(async (path) => readSlots(await filesOf(path, () => {}, workspace), body)),
  )
  return { config, body, garments }
}

/** Two garments may have a corrective shape of the same name. */
const targetName = (garment: number, name: string): string => `${garment}/${name}`

/** Each garment numbers its swinging bones from the end of the body's rig, so they are laid end to end here. */
const swingingBones = ({ parts }: Garment, { rig }: Body): number =>
  Math.max(rig.names.length, ...parts.flatMap(({ swing }) => swing?.nodes.map((node) => node + 1) ?? [])) -
  rig.names.length

export const outfitView: Job<OutfitRequest, OutfitView> = async (request) => {
  const { config, body, garments } = await load(request)
  const skin = bodyModel(body)
  const outfit: OutfitView['garment'] = { meshes: [], materials: [], bounds: skin.bounds }
  let bones = 0
  for (const [index, garment] of garments.entries()) {
    const { meshes, materials } = garmentModel(garment, body.rig)
    const renumbered = ({ groups, skin, targets, ...mesh }: ViewMesh): ViewMesh => ({
      ...mesh,
      groups: groups?.map((group) => ({ ...group, material: group.material + outfit.materials.length })),
      skin: skin && {
        ...skin,
        joints: skin.joints.map((joint) => (joint < body.rig.names.length ? joint : joint + bones)),
      },
      targets: targets?.map((target) => ({ ...target, name: targetName(index, target.name) })),
    })
    outfit.meshes.push(...meshes.map(renumbered))
    outfit.materials.push(...materials)
    bones += swingingBones(garment, body)
  }
  return { body: skin, garment: outfit, clips: await clipNames(config) }
}

export const outfitClip: Job<OutfitRequest & { clip: string }, ViewFrame[]> = async (request) => {
  const { config, body, garments } = await load(request)
  const each = await Promise.all(garments.map(({ parts }) => clipFrames(body, parts, config, request.clip)))
  // A later garment's chains may move skirt bones of the body, whose matrices are the first garment's.
  for (const [index, { parts }] of garments.entries()) {
    for (const node of index > 0 ? swungBodyBones(parts, body.rig) : []) {
      for (const [frame, { matrices }] of each[index].entries())
        each[0][frame].matrices.set(matrices.subarray(node * 16, node * 16 + 16), node * 16)
    }
  }
  return each[0].map(({ seconds }, frame) => ({
    seconds,
    matrices: concat(
      each.map((frames, index) => frames[frame].matrices.subarray(index === 0 ? 0 : body.rig.names.length * 16)),
    ),
    weights: Object.fromEntries(
      each.flatMap((frames, index) =>
        Object.entries(frames[frame].weights).map(([name, weight]) => [targetName(index, name), weight]),
      ),
    ),
  }))
}

export const sliderTargets: Job<GarmentRef & { stage: Exclude<ViewStage, 'census'> }, SliderTargets> = async ({
  stage,
  ...ref
}) => {
  const resolution = await resolveConfig({ ...ref, qc: 'deep' })
  const { body } = await loadBodyOf(resolution.config)
  const { parts } = body.mesh.targets?.length ? await garmentAt(resolution, stage, body) : { parts: [] }
  const names = sharedSliders(body, parts)
  const targetsOf = (mesh: Cloth): MorphTarget[] =>
    (mesh.targets ?? [])
      .filter(({ name }) => names.includes(name))
      .map(({ name, positions }) => ({ name, positions: gather(positions, 3, wedgeVertices(mesh)) }))
  return { names, body: targetsOf(body.mesh), parts: parts.map(({ mesh }) => targetsOf(mesh)) }
}
