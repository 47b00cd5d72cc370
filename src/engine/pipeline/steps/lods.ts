import { InputError } from '../../../shared/errors'
import type { Body, Garment, Part, Pose } from '../../../shared/model'
import { clearOfBody } from '../../cloth/export/clear-lod'
import type { ExportPoses } from '../../cloth/export/export-poses'
import { fitGarment } from '../../cloth/fit/fit-garment'
import { materialsAfter, reduceParts } from '../../cloth/reduce/reduce-parts'
import { isLockedAt, partRules } from '../../cloth/skin/part-rules'
import { pointAt } from '../../core/geometry/mesh'
import { FrameMeter } from '../../measure/penetration/frame-meter'
import { PosedScene } from '../../measure/penetration/posed-scene'
import type { StepContext } from '../../project/work/step-context'
import { exportPoses } from './export-poses'

const FEWEST_TRIANGLES = 16
const FRAMES_A_CLIP = 12
const DEPTH_MM = 1
/** A level that shows more skin than this in a frame, in square centimetres, gets a warning. */
const NOTICEABLE_POKE = 5

/** The skinned garment at each of `export.lods`, clear of the body in the repair clips. */
export async function levelsOf(context: StepContext, garment: Garment, body: Body): Promise<Garment[]> {
  const { config, log, signal } = context
  const shares = config.export?.lods ?? []
  const poses = await exportPoses(context, body, FRAMES_A_CLIP).catch((error) => withoutPoses(context, error))
  const levels: Garment[] = []
  for (const share of shares) {
    signal.throwIfAborted()
    const reduced = await reducedTo(context, garment, body, share)
    const level = poses && config.skin.repair ? repaired(context, reduced, body, poses) : reduced
    levels.push(level)
    context.progress(levels.length, shares.length)
    if (!poses) continue
    const pokes = pokesOf(level, body, poses.frames.length > 0 ? poses.frames : poses.held)
    const [mean, worst] = [pokes.reduce((sum, poke) => sum + poke) / pokes.length, Math.max(...pokes)]
    const figures = `The ${share} level: mean poke ${mean.toFixed(2)} cm², worst ${worst.toFixed(1)} cm².`
    if (worst > NOTICEABLE_POKE) log('warn', `${figures} Raise its share, or use it only from afar.`)
    else log('info', figures)
  }
  return levels
}

/** A rig that can take no pose still gets its levels. */
function withoutPoses({ log }: StepContext, error: unknown): undefined {
  if (!(error instanceof InputError) || error.problem.file) throw error
  log('warn', `The levels of detail are not checked in motion. ${error.problem.message}`)
}

/**
 * Each vertex is one of the garment's and keeps its weights, so all levels move alike. A body shell stays whole, since
 * its edges must meet the body's.
 */
async function reducedTo({ config, log }: StepContext, garment: Garment, body: Body, share: number): Promise<Garment> {
  const budgets = garment.parts.map(({ kind, mesh }) =>
    kind === 'cloth' ? Math.max(FEWEST_TRIANGLES, Math.round((mesh.indices.length / 3) * share)) : Infinity,
  )
  const results = await reduceParts(garment.parts, budgets, body.rig)
  for (const [index, { part, reduced }] of results.entries()) {
    const triangles = part.mesh.indices.length / 3
    if (triangles > budgets[index])
      log('warn', `The ${share} level of ${part.name} cannot go below ${triangles} triangles.`)
    if (reduced?.lostArea) log('warn', `The ${share} level of ${part.name} has lost some of its cloth.`)
  }
  return fitGarment(
    { materials: materialsAfter(results, garment.materials), parts: results.map(({ part }) => part) },
    body,
    config.parts,
  )
}

const clothOf = ({ parts }: Garment): Part[] => parts.filter(({ kind }) => kind === 'cloth')

function repaired({ config }: StepContext, level: Garment, body: Body, { frames, held }: ExportPoses): Garment {
  const cloth = clothOf(level)
  if (cloth.length === 0) return level
  const rules = Object.fromEntries(cloth.map(({ name }) => [name, partRules(name, config.parts[name], body.rig)]))
  const isLocked = ({ name, mesh }: Part, vertex: number): boolean =>
    isLockedAt(rules[name], pointAt(mesh.positions, vertex))
  // The rest pose comes last, so that no push for another pose spoils it.
  const poses = [...held.slice(1), ...frames, body.rig.rest]
  const cleared = clearOfBody(cloth, body, poses, { mostShift: config.skin.max_shift_mm / 1000, isLocked })
  return { ...level, parts: level.parts.map((part) => cleared[cloth.indexOf(part)] ?? part) }
}

/** In square centimetres, for each pose. */
function pokesOf(level: Garment, body: Body, poses: Pose[]): number[] {
  if (clothOf(level).length === 0) return [0]
  const scene = new PosedScene(body, clothOf(level))
  const meter = new FrameMeter(scene, DEPTH_MM)
  return poses.map((pose) => {
    scene.setPose(pose)
    return meter.measure().total.pokeArea * 1e4
  })
}
