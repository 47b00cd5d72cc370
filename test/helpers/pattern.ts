import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { measuresOf } from '../../src/engine/cloth/pattern/measure'
import { solidOf } from '../../src/engine/core/geometry/solid'
import { readBody } from '../../src/engine/io/gltf/read-body'
import { loadPattern } from '../../src/engine/pipeline/steps/load-pattern'
import { copyOfSample } from './sample'
import { tempFolder } from './temp-folder'

/** A body, and a way to load `md` blocks on it. The sample's mannequin unless a path is given. */
export async function fittingRoom(bodyPath = undefined) {
  const path = bodyPath ?? (await copyOfSample()).bodyPath
  const body = await readBody(path)
  const load = (md) =>
    loadPattern({ config: { md, body: path }, configPath: 'garment.json', body: async () => body, dependOn() {} })
  return { body, load, wearer: { solid: solidOf(body.mesh), measures: measuresOf(body, path) } }
}

/** A two-panel skirt, written out. */
export function writtenSkirt({ waist = 0.19, hem = 0.34, front = {}, seams = undefined } = {}) {
  const outline = [
    [-hem, 0],
    [hem, 0],
    [waist, 0.45],
    [-waist, 0.45],
  ]
  return {
    panels: { front: { outline, on: 'hips', ...front }, back: { outline, on: 'hips', side: 'back' } },
    seams: seams ?? [
      { a: ['front', 1], b: ['back', 3] },
      { a: ['front', 3], b: ['back', 1] },
    ],
  }
}

/** The same skirt as a GarmentCode specification, in centimetres. `hem` is the curvature of the front's edge 0. */
export function specifiedSkirt(hem = undefined) {
  const panel = (z, sign) => ({
    translation: [0, 60, z],
    rotation: [0, 0, 0],
    vertices: [
      [-34, 0],
      [34, 0],
      [19, 45],
      [-19, 45],
    ].map(([x, y]) => [x * sign, y]),
    edges: [0, 1, 2, 3].map((from) => ({
      endpoints: [from, (from + 1) % 4],
      curvature: from === 0 && z > 0 ? hem : undefined,
    })),
  })
  const stitch = (a, b) => [
    { panel: 'front', edge: a },
    { panel: 'back', edge: b },
  ]
  return {
    pattern: { panels: { front: panel(20, 1), back: panel(-20, -1) }, stitches: [stitch(1, 3), stitch(3, 1)] },
    properties: { units_in_meter: 100, curvature_coords: 'relative' },
  }
}

export function specificationFile(content) {
  const path = join(tempFolder(), 'skirt_specification.json')
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content))
  return path
}
