/** One garment as a studio's scripts and the built-in engine make it. The CLI and the app show the same rows. */
import type { Problem } from './errors'
import type { Vec3 } from './model'

export interface IslandFigures {
  verts: number
  z_min?: number
  z_max?: number
}

/** Both engines' GLBs are measured by the built-in G5, in the same poses. */
export interface ExportFigures {
  tris: number
  bytes: number
  /** Width, depth and height. */
  metres: Vec3
  worstPokeCm2: number
  meanPokeCm2: number
  worstVerts: number
  /** A PNG of the garment on the body, in the pose in which the studio's pokes most. */
  picture: Uint8Array
}

export interface EngineResult {
  /** The islands, by number. They are absent when the census cannot be read. */
  islands?: IslandFigures[]
  /** The time from census to export, with deep QC. */
  ms: number
  exported?: ExportFigures
  /** Why there is no export to measure. */
  problem?: Problem
}

export interface EngineComparison {
  studio: EngineResult
  builtin: EngineResult
  /** For each of the studio's islands, the number of the built-in engine's that is like it, or null. */
  islandNumbers?: (number | null)[]
  /** The lowest overlap of the two exports over four views. */
  silhouetteIou?: number
  /** The label of the frame in the pictures. */
  frame?: string
  /** The keys that the built-in engine would refuse or ignore. Its run was made without them. */
  unknownKeys: string[]
}

export interface ComparisonRow {
  label: string
  studio: string
  builtin: string
}

const MOST_NAMED_ISLANDS = 12

const ROWS: [label: string, text: (result: EngineResult) => string | undefined][] = [
  ['Islands', ({ islands }) => islands?.length.toString()],
  ['Triangles', ({ exported }) => exported?.tris.toLocaleString('en')],
  [
    'Size',
    ({ exported }) => exported && `${exported.metres.map((metres) => Math.round(metres * 1000)).join(' × ')} mm`,
  ],
  ['GLB size', ({ exported }) => exported && `${Math.ceil(exported.bytes / 1024).toLocaleString('en')} KB`],
  ['Worst poke', ({ exported }) => exported && `${exported.worstPokeCm2.toFixed(1)} cm²`],
  ['Mean poke', ({ exported }) => exported && `${exported.meanPokeCm2.toFixed(1)} cm²`],
  ['Vertices inside', ({ exported }) => exported?.worstVerts.toString()],
  ['Time', ({ ms, exported }) => exported && `${(ms / 1000).toFixed(1)} s`],
]

export function comparisonRows({ studio, builtin }: EngineComparison): ComparisonRow[] {
  return ROWS.map(([label, text]) => ({ label, studio: text(studio) ?? '–', builtin: text(builtin) ?? '–' }))
}

/**
 * Lists the remarks that do not fit the table's rows. One that `needsWork` must be dealt with before switching
 * backends.
 */
export function comparisonNotes(comparison: EngineComparison): { text: string; needsWork: boolean }[] {
  const { silhouetteIou, unknownKeys } = comparison
  const keys = unknownKeys.length
    ? `The built-in engine does not know ${unknownKeys.join(', ')}. Its side ran without them.`
    : 'The built-in engine knows every key of this config.'
  const overlap = `The two silhouettes overlap by ${((silhouetteIou ?? 0) * 100).toFixed(1)}%.`
  return [
    ...(silhouetteIou === undefined ? [] : [{ text: overlap, needsWork: silhouetteIou < 0.9 }]),
    islandNote(comparison),
    { text: keys, needsWork: unknownKeys.length > 0 },
  ]
}

function islandNote({ islandNumbers }: EngineComparison): { text: string; needsWork: boolean } {
  if (!islandNumbers) return { text: 'The island numbers could not be compared.', needsWork: true }
  const changes = islandNumbers.flatMap((ours, theirs) =>
    ours === theirs ? [] : [ours === null ? `${theirs} has no match` : `${theirs} becomes ${ours}`],
  )
  if (changes.length === 0) return { text: 'Both engines number the islands alike.', needsWork: false }
  const more = changes.length > MOST_NAMED_ISLANDS ? ` and ${changes.length - MOST_NAMED_ISLANDS} more` : ''
  return { text: `Island numbers differ: ${changes.slice(0, MOST_NAMED_ISLANDS).join(', ')}${more}.`, needsWork: true }
}
