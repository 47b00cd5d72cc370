import type { Garment, SkinnedMesh } from '../../../shared/model'
import type { OutfitReport, SeamFigures } from '../../../shared/outfit'
import type { GateFailure } from '../../../shared/reports'
import { unfollowedSliders } from '../../cloth/sliders/add-sliders'
import { clothOf } from '../../core/geometry/dressed'
import { swungBodyBones } from '../../core/geometry/swing-playback'
import { someNames } from '../../io/gltf/bone-names'
import { round } from '../../measure/penetration/frame-meter'
import { checkLayers, type NamedLayer } from '../../measure/penetration/layer-check'
import { LayerMeter } from '../../measure/penetration/layer-meter'
import { checkPenetration, type PenetrationCheck } from '../../measure/penetration/penetration-report'
import { listPoses, type SweepFrame } from '../../measure/penetration/pose-list'
import { findOpenSeam, WIDEST_CRACK } from './open-seams'

export interface WornGarment {
  name: string
  garment: Garment
  /** The meshes as the file has them, before welding. Without them, seams are not checked. */
  unwelded?: SkinnedMesh[]
}

export interface OutfitCheck extends Omit<PenetrationCheck, 'gate' | 'garment' | 'inner' | 'name'> {
  /** From the innermost outward, each with a name of its own. */
  garments: WornGarment[]
}

interface Findings<Figures> {
  figures: Figures[]
  failures: GateFailure[]
}

export const DEFAULT_MAX_CM2 = 1
/** In square metres. */
const LEAST_DISORDER = 1e-4

/**
 * G5 on garments that are worn together, and two faults that G5 cannot see: an inner garment that shows through an
 * outer one, and a seam that opens. Failing frames are drawn when `write` is given.
 */
export async function checkOutfit({ garments: given, ...check }: OutfitCheck): Promise<OutfitReport> {
  const { body, limits } = check
  const garments = given.map((worn) => labelled(worn, given.length > 1, limits.ignore_parts))
  const garment = { parts: garments.flatMap((worn) => worn.garment.parts), materials: [] }
  const report = await checkPenetration({ ...check, gate: 'g5', garment })
  const { frames } = await listPoses(body, limits)
  const seams = checkSeams({ ...check, garments }, frames)
  const worn = garments.map(({ name, garment }) => ({ name, parts: clothOf([garment]) }))
  const limitIn = (): number => limits.max_poke_cm2 ?? DEFAULT_MAX_CM2
  const layers = await checkLayers({ ...check, layers: worn, frames, limitIn, stem: 'layers' })
  const failures = [...sharedBoneFaults(check, worn), ...layers.failures, ...seams.failures, ...report.failures]
  return {
    ...report,
    pass: failures.length === 0,
    metrics: {
      ...report.metrics,
      garments: garments.map(({ name }) => name),
      layers: layers.figures,
      seams: seams.figures,
    },
    failures,
    warnings: [...(report.warnings ?? []), ...orderWarnings(check, worn), ...(await sliderWarnings(check, worn))],
    artifacts: [...layers.failures.flatMap(({ picture }) => picture ?? []), ...report.artifacts],
  }
}

/** In an outfit a part is `<garment>/<part>`. One that is ignored under its own name is left out here. */
function labelled(worn: WornGarment, isOutfit: boolean, ignored: string[]): WornGarment {
  if (!isOutfit) return worn
  const parts = worn.garment.parts
    .map((part) => ({ part, name: `${worn.name}/${part.name}` }))
    .filter(({ part, name }) => !ignored.includes(part.name) && !ignored.includes(name))
    .map(({ part, name }) => ({ ...part, name }))
  return { ...worn, garment: { ...worn.garment, parts } }
}

function checkSeams({ garments, body }: OutfitCheck, frames: SweepFrame[]): Findings<SeamFigures> {
  const found: Findings<SeamFigures> = { figures: [], failures: [] }
  for (const { name, unwelded } of garments) {
    const seam = unwelded && findOpenSeam(unwelded, body.rig, frames)
    if (!seam) continue
    const gapMm = round(seam.gap * 1000, 1)
    const detail = `a seam opens by ${gapMm} mm (limit ${WIDEST_CRACK * 1000}): ${seam.vertices} vertices have other weights than their twins`
    found.figures.push({ garment: name, split_vertices: seam.vertices, max_gap_mm: gapMm, worst_frame: seam.frame })
    found.failures.push({ part: name, frame: seam.frame, rule: 'open_seam', at: seam.at, detail })
  }
  return found
}

/** The gate swings each garment alone, but in a game the last one to set a bone moves them all. */
function sharedBoneFaults({ body }: Pick<OutfitCheck, 'body'>, layers: NamedLayer[]): GateFailure[] {
  const bones = layers.map(({ parts }) => swungBodyBones(parts, body.rig))
  return layers.flatMap(({ name }, outer) => {
    const inner = layers.find((_, index) => index < outer && bones[index].some((bone) => bones[outer].includes(bone)))
    if (!inner) return []
    const detail = `it swings the same bones of the body as ${inner.name}. Name that garment in its wear_over, and it gets bones of its own.`
    return { part: name, detail }
  })
}

/** Where most of an overlap is the wrong way round at rest, the garments are probably listed in the wrong order. */
function orderWarnings({ body, limits }: Pick<OutfitCheck, 'body' | 'limits'>, layers: NamedLayer[]): string[] {
  if (layers.length < 2) return []
  const meter = new LayerMeter(body, layers, limits.depth_mm)
  return meter
    .measure()
    .filter(({ inner, outer, area }) => area > LEAST_DISORDER && meter.crossing(outer, inner).area * 2 <= area)
    .map(
      ({ inner, outer }) =>
        `${layers[inner].name} lies mostly outside ${layers[outer].name}. If it is worn over it, list it later.`,
    )
}

/** The gate moves only the sliders that the cloth follows. */
async function sliderWarnings({ body }: Pick<OutfitCheck, 'body'>, layers: NamedLayer[]): Promise<string[]> {
  const warnings: string[] = []
  for (const { name, parts } of layers) {
    const lacking = await unfollowedSliders(parts, body)
    if (lacking.length > 0)
      warnings.push(`${name} has no morph target for ${someNames(lacking)}, which the body has under it.`)
  }
  return warnings
}
