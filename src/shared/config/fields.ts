import * as z from 'zod'

/** What a form or the config reference shows beside a key. */
export interface FieldMeta {
  title: string
  description: string
  unit?: string
  /** What a form calls each of the key's choices. */
  labels?: Record<string, string>
  /** Marks a path, relative to the workspace, and says what it points at. */
  path?: 'mesh' | 'body' | 'pack' | 'image' | 'folder' | 'file'
}

/** Labels a key. Read the label back with `schema.meta()` or from `z.toJSONSchema`. */
export function field<T extends z.ZodType>(
  schema: T,
  title: string,
  description: string,
  more: Pick<FieldMeta, 'unit' | 'path' | 'labels'> = {},
): T {
  return schema.meta({ title, description, ...more } satisfies FieldMeta)
}

export const count = z.number().int().min(0)
export const vec3 = z.tuple([z.number(), z.number(), z.number()])
export const band = z
  .tuple([z.number(), z.number()])
  .refine(([low, high]) => low <= high, 'the low end must come first')
export const paths = z.union([z.string(), z.array(z.string())])

/** Stands for every clip of the packs, alone or as an entry of a list. */
export const ALL_CLIPS = 'all'
export const clipChoice = z.union([z.array(z.string()), z.literal(ALL_CLIPS)])

/** `[lo, hi]` with either end `null`, a bare number for an exact match, or `{"min", "max"}`. */
const rangeForms = z.union([
  z.tuple([z.number().nullable(), z.number().nullable()]),
  z.number(),
  z.strictObject({ min: z.number().nullish(), max: z.number().nullish() }),
])
export type Range = z.infer<typeof rangeForms>
export const range = rangeForms.refine((value) => {
  const [low, high] = rangeEnds(value)
  return low <= high
}, 'the low end must come first')

/** Both ends of a range in any of its forms; an open end is infinite. */
export function rangeEnds(value: Range): [low: number, high: number] {
  if (typeof value === 'number') return [value, value]
  const [low, high] = Array.isArray(value) ? value : [value.min, value.max]
  return [low ?? -Infinity, high ?? Infinity]
}

/** A key that takes one string or several. */
export function asList(value: string | string[] | undefined): string[] {
  return typeof value === 'string' ? [value] : (value ?? [])
}
