/**
 * The `md` block. A studio's own scripts may give `template`, `params`, `panels` and `seams` other forms, so those pass
 * as written here, and `draft` checks them against the schemas in `pattern-forms.ts`.
 */
import * as z from 'zod'
import { field } from './fields'
import { isObject, type Json } from './json'

export const TEMPLATE_NAMES = ['skirt', 'strip_skirt', 'bodice', 'tshirt', 'dress', 'trousers', 'cape'] as const
export type TemplateName = (typeof TEMPLATE_NAMES)[number]

const BACKENDS = ['md', 'builtin'] as const
type Backend = (typeof BACKENDS)[number]

export const DEFAULT_PARTICLE_MM = 16
/** A blue that is far from any skin, so that G1's masks can tell the two apart. */
export const DEFAULT_FABRIC_COLOR = '#3b6ea5'

const path = z.string().optional()
const asWritten = z.unknown().optional()

export const mdSchema = z.looseObject({
  backend: field(
    z.enum(BACKENDS).optional(),
    'Drape with',
    'Default: Marvelous Designer if an avatar or a fabric preset is set, else the built-in drape.',
    { labels: { md: 'Marvelous Designer', builtin: 'The built-in drape' } },
  ),
  template: field(asWritten, 'Template', `A pattern sized from the body: ${TEMPLATE_NAMES.join(', ')}.`),
  params: field(asWritten, 'Parameters', "The template's lengths and shape."),
  pattern: field(asWritten, 'Specification', 'A GarmentCode specification, in place of a template.', { path: 'file' }),
  pattern_scale: field(
    z.number().min(0.1).max(10).optional(),
    'Scale',
    'Resizes the specification, instead of grading it to the body.',
  ),
  panels: field(asWritten, 'Panels', 'Outlines written out by name, in place of a template.'),
  seams: field(asWritten, 'Seams', 'The pairs of edges that join the written-out panels.'),
  particle_mm: field(
    z.number().min(3).max(60).optional(),
    'Particle distance',
    `The size of the cloth's triangles. Default: ${DEFAULT_PARTICLE_MM}.`,
    { unit: 'mm' },
  ),
  fabric_color: field(
    z
      .string()
      .regex(/^#[\da-f]{6}$/i, `choose a colour, or write one such as "${DEFAULT_FABRIC_COLOR}"`)
      .optional(),
    'Colour',
    'The colour of cloth that has no texture.',
  ),
  texture: field(path, 'Fabric texture', 'An image laid over the panels.', { path: 'image' }),
  avatar_fbx: field(path, 'Avatar', 'The body that Marvelous Designer drapes on.', { path: 'file' }),
  zfab: field(path, 'Fabric', 'A Marvelous Designer fabric preset.', { path: 'file' }),
  snapshot: field(path, 'Snapshot', 'Where the front view of the drape goes. G1 measures it.', { path: 'image' }),
  presim_snapshot: field(path, 'Snapshot before sewing', 'Where the view of the placed panels goes.', {
    path: 'image',
  }),
  export_dir: field(path, 'Published meshes', 'Where publish keeps each version. Default: drapes/<name>.', {
    path: 'folder',
  }),
})

export type MdConfig = z.infer<typeof mdSchema>

/**
 * Chooses what drapes the pattern. It depends on the config alone, not on what is installed or running, so that no run
 * switches by itself.
 */
export function backendOf(md: MdConfig | undefined): Backend {
  return md?.backend ?? (md?.avatar_fbx || md?.zfab ? 'md' : 'builtin')
}

export function isTemplateName(name: unknown): name is TemplateName {
  return TEMPLATE_NAMES.some((known) => known === name)
}

/** Whether the block gives its pattern in one of our three forms. Any other block is for a studio's own script. */
export function isOurForm(md: MdConfig | undefined): boolean {
  const panels = md?.panels as Json
  const hasOutlines = isObject(panels) && Object.values(panels).some((panel) => isObject(panel) && 'outline' in panel)
  return isTemplateName(md?.template) || typeof md?.pattern === 'string' || hasOutlines
}
