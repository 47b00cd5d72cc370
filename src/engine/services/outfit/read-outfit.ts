import { extname, parse } from 'node:path'
import { vec3 } from 'gl-matrix'
import { InputError } from '../../../shared/errors'
import type { Body, Garment } from '../../../shared/model'
import { garmentFiles } from '../../../shared/shipped'
import { LEAST_NEAR, measureSeat, NEAR_MM, SEAT_POINTS } from '../../cloth/prepare/seat'
import { sampleByArea } from '../../core/geometry/area-sample'
import { faceAreas, mergeMeshes, pointAt } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import { readSkinnedFile } from '../../io/gltf/read-skinned'
import type { WornGarment } from './check-outfit'

/** In metres: an outer garment lies mostly within the first of the skin, and is over the second from corner to corner. */
const OVER_REACH = 0.15
const SMALLEST_OUTER = 0.25

/** Reads skinned GLBs, and for a config the GLBs that it ships. Each is named after its file, and has no materials. */
export async function readOutfit(
  paths: string[],
  body: Body,
  note: (text: string) => void,
  workspace?: string,
): Promise<WornGarment[]> {
  const outfit: WornGarment[] = []
  for (const [index, path] of paths.entries()) {
    if (paths.indexOf(path) < index) {
      throw new InputError({ file: path, message: 'It is in the outfit twice.', fix: 'List each garment once.' })
    }
    const files = await filesOf(path, note, workspace)
    const read = await Promise.all(files.map((file) => readSkinnedFile(file, body, note)))
    for (const [i, { garment }] of read.entries()) checkWorn(files[i], garment, body)
    const stem = parse(path).name
    outfit.push({
      name: outfit.some(({ name }) => name === stem) ? `${stem} (${index + 1})` : stem,
      garment: { parts: read.flatMap(({ garment }) => garment.parts), materials: [] },
      unwelded: read.flatMap(({ unwelded }) => unwelded),
    })
  }
  return outfit
}

/**
 * Refuses cloth that is nowhere near the body, which would pass every check. Cloth deep inside it is left to fail them.
 */
function checkWorn(file: string, { parts }: Garment, body: Body): void {
  const mesh = mergeMeshes(parts.map((part) => part.mesh))
  const { points, faces } = sampleByArea(mesh, faceAreas(mesh), SEAT_POINTS)
  const { near, hangs, bounds } = measureSeat(
    points,
    { scale_z: 1, up: 'y', rotate_z_deg: 0, offset: [0, 0, 0] },
    body.mesh,
  )
  if (near >= LEAST_NEAR || hangs) return
  // Cloth that was made to go over other garments may come near the skin nowhere, whether or not those are listed.
  const skin = solidOf(body.mesh)
  const within = [...faces.keys()].filter((i) => skin.signedDistance(...pointAt(points, i), OVER_REACH) < OVER_REACH)
  if (within.length > faces.length / 2 && vec3.distance(bounds.min, bounds.max) > SMALLEST_OUTER) return
  throw new InputError({
    file,
    message: `It does not sit on the body: under ${LEAST_NEAR * 100}% of it is within ${NEAR_MM} mm of the skin.`,
    fix: 'Check that it was skinned to this body, and exported at its scale and in its bind pose.',
  })
}

/** The GLBs that a config ships. A GLB stands for itself. */
export async function filesOf(configPath: string, note: (text: string) => void, workspace?: string): Promise<string[]> {
  if (!/^\.jsonc?$/i.test(extname(configPath))) return [configPath]
  const { standingOf } = await import('../../pipeline/status/standing')
  const { shipped } = await standingOf({ configPath, workspace })
  const files = garmentFiles(shipped)
  if (files.length === 0)
    throw new InputError({ file: configPath, message: 'Nothing has been exported.', fix: 'Run the garment.' })
  if (shipped.whyNotCurrent) note(`${shipped.whyNotCurrent} The files in the output folder were measured as they are.`)
  return files.map(({ path }) => path)
}
