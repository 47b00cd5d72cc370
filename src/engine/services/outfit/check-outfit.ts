import type { Garment, SkinnedMesh } from '../../../shared/model'
import type { LayerFigures, OutfitReport, SeamFigures } from '../../../shared/outfit'
import type { GateFailure } from '../../../shared/reports'
import { round } from '../../measure/penetration/frame-meter'
import { type Crossing, LayerMeter } from '../../measure/penetration/layer-meter'
import { checkPenetration, type PenetrationCheck } from '../../measure/penetration/penetration-report'
import { listPoses, type SweepFrame } from '../../measure/penetration/pose-list'
import { findOpenSeam, WIDEST_CRACK } from './open-seams'

export interface WornGarment {
  name: string
  garment: Garment
  /** The meshes as the file has them, before welding. Without them, seams are not checked. */
  unwelded?: SkinnedMesh[]
}

export interface OutfitCheck extends Omit<PenetrationCheck, 'gate' | 'garment'> {
  /** From the innermost outward, each with a name of its own. */
  garments: WornGarment[]
}

interface Findings<Figures> {
  figures: Figures[]
  failures: GateFailure[]
}

const DEFAULT_MAX_CM2 = 1
const CM2 = 1e4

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
  const layers = await checkLayers({ ...check, garments }, frames)
  const failures = [...layers.failures, ...seams.failures, ...report.failures]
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
    warnings: [...(report.warnings ?? []), ...layers.warnings],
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

async function checkLayers(
  check: OutfitCheck,
  frames: SweepFrame[],
): Promise<Findings<LayerFigures> & { warnings: string[] }> {
  const { garments, body, limits } = check
  const found = { figures: [] as LayerFigures[], failures: [] as GateFailure[], warnings: [] as string[] }
  if (garments.length < 2) return found
  const meter = new LayerMeter(
    body,
    garments.map(({ garment }) => garment),
    limits.depth_mm,
  )
  const maxCm2 = limits.max_poke_cm2 ?? DEFAULT_MAX_CM2
  for (const { inner, outer, area } of meter.measure()) {
    if (area * CM2 <= maxCm2 || meter.crossing(outer, inner).area * 2 > area) continue
    found.warnings.push(
      `${garments[inner].name} lies mostly outside ${garments[outer].name}. If it is worn over it, list it later.`,
    )
  }
  const byFrame = frames.map(({ pose }) => {
    check.signal?.throwIfAborted()
    return meter.measure(pose)
  })
  for (const pair of byFrame[0].keys()) {
    const crossings = byFrame.map((ofFrame) => ofFrame[pair])
    const worst = crossings.reduce((most, crossing) => (crossing.area > most.area ? crossing : most))
    const frame = frames[crossings.indexOf(worst)]
    const figures = {
      inner: garments[worst.inner].name,
      outer: garments[worst.outer].name,
      ...areasOf(crossings, worst),
    }
    found.figures.push({ ...figures, worst_frame: frame.label, max_cm2: maxCm2 })
    if (figures.worst_cm2 <= maxCm2) continue
    const picture = await drawPicture(check, meter, worst, frame, `qc/layers_${pair}.png`)
    found.failures.push({
      part: figures.inner,
      frame: frame.label,
      rule: 'layers',
      detail: `${figures.worst_cm2} cm² shows through ${figures.outer} (limit ${maxCm2})`,
      at: worst.deepest?.at,
      outward: worst.deepest?.outward,
      picture,
    })
  }
  return found
}

function areasOf(crossings: Crossing[], worst: Crossing): Pick<LayerFigures, 'rest_cm2' | 'mean_cm2' | 'worst_cm2'> {
  const mean = crossings.reduce((sum, { area }) => sum + area, 0) / crossings.length
  return {
    rest_cm2: round(crossings[0].area * CM2, 2),
    mean_cm2: round(mean * CM2, 2),
    worst_cm2: round(worst.area * CM2, 2),
  }
}

async function drawPicture(
  { write, limits }: OutfitCheck,
  meter: LayerMeter,
  crossing: Crossing,
  frame: SweepFrame,
  path: string,
): Promise<string | undefined> {
  if (!write || limits.max_render_frames === 0) return undefined
  const { drawCrossing } = await import('./layer-picture')
  meter.measure(frame.pose)
  await write(path, await drawCrossing(meter, crossing, frame.label))
  return path
}
