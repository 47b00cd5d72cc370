/** Reads the JSON of GarmentCode (Korosteleva and Sorkine-Hornung 2023) and of its Garment Pattern Generator. */
import { quat, vec3 } from 'gl-matrix'
import * as z from 'zod'
import { count, vec3 as triple } from '../../../../shared/config/fields'
import { parseJsonc } from '../../../../shared/config/jsonc'
import { InputError } from '../../../../shared/errors'
import type { Vec3 } from '../../../../shared/model'
import { describeEdge, type Edge, type Pattern, signedArea, type Vec2 } from '../../../../shared/pattern'
import { arc, besideChord, bezier } from '../curves'
import type { Measures } from '../measure'
import { readForm } from '../read-form'
import { fitToBody, type LoosePanel } from './fit-to-body'
import type { CutFor } from './measurements'

const point = z.tuple([z.number(), z.number()])
const flag = z.union([z.boolean(), z.literal([0, 1])])
const curvature = z.union(
  [
    point,
    z.object({ type: z.literal('quadratic'), params: z.tuple([point]) }),
    z.object({ type: z.literal('cubic'), params: z.tuple([point, point]) }),
    z.object({ type: z.literal('circle'), params: z.tuple([z.number().positive(), flag, flag]) }),
  ],
  'A curvature is [x, y], or a "type" of quadratic, cubic or circle with its "params"',
)
const panelSchema = z.object({
  vertices: z.array(point),
  edges: z.array(z.object({ endpoints: z.tuple([count, count]), curvature: curvature.nullish() })),
  translation: triple,
  rotation: triple.default([0, 0, 0]),
})
const end = z.object({ panel: z.string(), edge: count })
const specificationSchema = z.object({
  pattern: z.object({
    panels: z.record(z.string(), panelSchema),
    stitches: z.array(z.tuple([end, end], z.string())).default([]),
  }),
  properties: z
    .object({
      units_in_meter: z.number().positive().default(100),
      curvature_coords: z.enum(['relative', 'absolute']).default('relative'),
    })
    .prefault({}),
})

type SpecifiedPanel = z.infer<typeof panelSchema>

/** `size` is a factor for every length, or the measurements of the body that the specification was cut for. */
export function readSpecification(text: string, file: string, body: Measures, size: number | CutFor = 1): Pattern {
  const fix = 'Choose a GarmentCode specification, such as shirt_specification.json.'
  const { pattern, properties } = readForm(specificationSchema, parseJsonc(text, file), file, [], fix)
  const [scale, cutFor] = typeof size === 'number' ? [size] : [1, size]
  const metres = scale / properties.units_in_meter
  const loose = Object.entries(pattern.panels).map(([name, panel]) => {
    const edges = panel.edges.map((_, edge): Edge => {
      const points = edgePoints(panel, edge, properties.curvature_coords === 'absolute')
      if (points) return { points: points.map(([x, y]) => [x * metres, y * metres]) }
      const message = `It ends at a vertex that the panel does not have: there are ${panel.vertices.length}.`
      throw new InputError({ file, place: describeEdge({ panel: name, edge }), message })
    })
    return seenFromOutside(name, edges, panel, metres)
  })
  // A specification does not say which seams are ruffles, so any seam may be one.
  const seams = pattern.stitches.map(([a, b, ...tags]) => ({
    a,
    b,
    startToStart: tags.includes('right_wrong'),
    gathered: true,
  }))
  return fitToBody(loose, seams, body, cutFor)
}

function edgePoints({ vertices, edges }: SpecifiedPanel, edge: number, isAbsolute: boolean): Vec2[] | undefined {
  const { endpoints, curvature: curve } = edges[edge]
  const [start, finish] = endpoints.map((vertex) => vertices.at(vertex))
  if (!start || !finish) return undefined
  if (!curve) return [start, finish]
  const through = (controls: Vec2[]): Vec2[] =>
    bezier(start, ...controls.map((control) => (isAbsolute ? control : besideChord(start, finish, control))), finish)
  if (Array.isArray(curve)) return through([curve])
  if (curve.type !== 'circle') return through(curve.params)
  const [radius, isLarge, bulgesRight] = curve.params
  return arc(start, finish, radius, Boolean(isLarge), Boolean(bulgesRight))
}

/** A specification's outlines run counter-clockwise as seen from outside, so a clockwise one is drawn from within. */
function seenFromOutside(name: string, edges: Edge[], panel: SpecifiedPanel, metres: number): LoosePanel {
  const mirror = signedArea({ edges }) < 0 ? -1 : 1
  const turn = quat.fromEuler([0, 0, 0, 1], ...panel.rotation)
  const toEngine = ([x, y, z]: vec3): Vec3 => [x, -z, y]
  return {
    name,
    edges: edges.map(({ points }) => ({ points: points.map(([x, y]) => [x * mirror, y]) })),
    origin: toEngine(vec3.scale([0, 0, 0], panel.translation, metres)),
    across: toEngine(vec3.transformQuat([0, 0, 0], [mirror, 0, 0], turn)),
    up: toEngine(vec3.transformQuat([0, 0, 0], [0, 1, 0], turn)),
  }
}
