/** The engine's answers to the 3D view and the QC panel. They only read, so they need no lock. */
import { join } from 'node:path'
import type { DraftGarment } from '../../../shared/api/new-garment'
import type {
  IslandParts,
  ViewContacts,
  ViewFrame,
  ViewModel,
  ViewOutline,
  ViewPose,
  ViewStage,
} from '../../../shared/api/viewport'
import type { Character, CharacterCorrections } from '../../../shared/character'
import type { Body, Part } from '../../../shared/model'
import type { GateReport, PoseRef } from '../../../shared/reports'
import type { GarmentRef } from '../../../shared/status'
import { loadBody, loadBodyOf } from '../../adapters/sources/body-cache'
import { islandsOf } from '../../cloth/census/take-census'
import type { Alignment } from '../../cloth/prepare/align'
import { islandsOfParts } from '../../cloth/prepare/part-map'
import { withoutReplacedSkin } from '../../core/geometry/replaced-skin'
import { wholeBody } from '../../core/geometry/whole-body'
import { stampOf } from '../../io/files/file-mark'
import { loadPose } from '../../measure/penetration/pose-list'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { spanBetweenArms } from './between-arms'
import { readExport } from './exports'
import { inputFindings } from './input-findings'
import { clipFrames, clipNames, contactsOf, packsOf, viewPose } from './motion'
import { currentSource, placedPositions } from './placed-source'
import { presentReports } from './reports'
import { garmentAt, sourcePathOf, stagesWithRepair, visibleStages } from './stages'
import { thumbnailOf } from './thumbnail'
import { bodyModel, garmentModel, sourceModel } from './view-model'

type Staged = GarmentRef & { stage: ViewStage }

/** The config is resolved for deep QC, which names every clip pack that light QC does. */
const resolve = ({ configPath, workspace, gameDir }: GarmentRef): Promise<Resolution> =>
  resolveConfig({ configPath, workspace, gameDir, qc: 'deep' })

async function resolveWithBody(ref: GarmentRef): Promise<Resolution & { body: Body }> {
  const resolution = await resolve(ref)
  return { ...resolution, body: (await loadBodyOf(resolution.config)).body }
}

const partsAt = async (resolution: Resolution & { body: Body }, stage: ViewStage): Promise<Part[]> =>
  stage === 'census' ? [] : (await garmentAt(resolution, stage, resolution.body)).parts

async function placedModel(
  path: string,
  body: Body,
  align?: Alignment,
  refit?: DraftGarment['refit'],
): Promise<ViewModel> {
  const source = await currentSource(path)
  if (align && refit) {
    const { refitSource } = await import('./refit-source')
    return sourceModel(source, await refitSource(source, body, align, refit.fromBody))
  }
  return sourceModel(source, placedPositions(source, body, align))
}

/** The version of the prepared garment, if a part of it is worn in place of skin. */
function replacingVersion(resolution: Resolution): string {
  const replaces = Object.values(resolution.config.parts).some((part) => part.replaces_skin)
  return (replaces && visibleStages(resolution).find(({ stage }) => stage === 'prepare')?.version) || ''
}

export const QUERIES = {
  async outline(ref: GarmentRef): Promise<ViewOutline> {
    const resolution = await resolve(ref)
    const { config } = resolution
    return {
      bodyVersion: `${config.body} ${stampOf(config.body)} ${JSON.stringify(config.character)} ${replacingVersion(resolution)}`,
      stages: await stagesWithRepair(resolution),
      motionVersion: JSON.stringify([packsOf(config).map(stampOf), config.expect.penetration]),
    }
  },

  async body(ref: GarmentRef): Promise<ViewModel> {
    const resolution = await resolveWithBody(ref)
    const parts = replacingVersion(resolution) ? await partsAt(resolution, 'prepare') : []
    return bodyModel(withoutReplacedSkin(wholeBody(resolution.body), parts))
  },

  async character({ corrections, ...ref }: GarmentRef & { corrections?: CharacterCorrections }): Promise<Character> {
    const { body } = await loadBodyOf({ body: (await resolve(ref)).config.body, character: corrections })
    return body.character as Character
  },

  async garment(request: Staged & { file?: string }): Promise<ViewModel> {
    const resolution = await resolveWithBody(request)
    const { body, config } = resolution
    if (request.file) return garmentModel(await readExport(resolution, body, request.file), body.rig)
    if (request.stage === 'census') return placedModel(sourcePathOf(resolution), body, config.align)
    return garmentModel(await garmentAt(resolution, request.stage, body), body.rig)
  },

  clipNames: async (ref: GarmentRef): Promise<string[]> => clipNames((await resolve(ref)).config),

  async clip(request: Staged & { clip: string }): Promise<ViewFrame[]> {
    const resolution = await resolveWithBody(request)
    return clipFrames(resolution.body, await partsAt(resolution, request.stage), resolution.config, request.clip)
  },

  async pose(
    request: Staged & { pose: PoseRef; withContacts: boolean; before?: ViewStage },
  ): Promise<ViewPose & { contacts?: ViewContacts }> {
    const resolution = await resolveWithBody(request)
    const { body, config } = resolution
    const pose = await loadPose(body, request.pose, packsOf(config))
    const posed = viewPose(body, await partsAt(resolution, request.stage), pose)
    if (!request.withContacts || request.stage === 'census') return posed
    const contactsAt = async (stage: Exclude<ViewStage, 'census'>): Promise<ViewContacts> =>
      contactsOf(
        body,
        await garmentAt(resolution, stage, body),
        config,
        request.pose.source === 'rest' ? undefined : pose,
      )
    const before = request.before && request.before !== 'census' ? await contactsAt(request.before) : undefined
    return { ...posed, contacts: { ...(await contactsAt(request.stage)), before: before?.garment } }
  },

  async islandParts(request: GarmentRef & { parts: Parameters<typeof islandsOfParts>[0] }): Promise<IslandParts> {
    const islands = islandsOf(await currentSource(sourcePathOf(await resolve(request))))
    return {
      islands: islands.map(({ index, tris, groups }) => ({ index, tris, groups })),
      parts: islandsOfParts(request.parts, islands),
    }
  },

  betweenArms: async (request: GarmentRef & { heights: [number, number] }): Promise<[number, number] | undefined> =>
    spanBetweenArms((await resolveWithBody(request)).body, request.heights),

  async loose(request: {
    meshPath: string
    bodyPath: string
    align?: Alignment
    refit?: DraftGarment['refit']
  }): Promise<{ body: ViewModel; garment: ViewModel }> {
    const { body } = await loadBody(request.bodyPath)
    return { body: bodyModel(body), garment: await placedModel(request.meshPath, body, request.align, request.refit) }
  },

  inputFindings,

  reports: (ref: GarmentRef): Promise<GateReport[]> => presentReports(ref),

  artifactPath: async (request: GarmentRef & { path: string }): Promise<string> =>
    join((await resolve(request)).workDir, request.path),

  thumbnail: async (ref: GarmentRef): Promise<Uint8Array | undefined> => thumbnailOf(await resolve(ref)),
}
