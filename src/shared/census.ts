/** `work/<name>/census.json`. Lengths are in the source's own units, with Z up. */

export const CENSUS_VERSION = 1

export interface CensusBounds {
  x_min: number
  x_max: number
  y_min: number
  y_max: number
  z_min: number
  z_max: number
}

/** A connected piece, as the file shares its vertices. Islands are numbered by their first face. */
export interface CensusIsland extends CensusBounds {
  index: number
  verts: number
  tris: number
  area: number
  groups: string[]
  materials: string[]
  /** Set on what looks like the avatar. A part takes it only by asking for it. */
  avatar?: true
}

export interface CensusFinding {
  kind: 'thick' | 'flipped' | 'stray_vertices' | 'degenerate_faces' | 'duplicate_faces' | 'avatar'
  /** What was found and what `prepare` does about it. */
  message: string
  /** How many vertices or faces the finding concerns. */
  count?: number
  islands?: number[]
}

export interface Census extends CensusBounds {
  version: typeof CENSUS_VERSION
  /** The source's file name. */
  source: string
  verts: number
  tris: number
  groups: string[]
  materials: string[]
  islands: CensusIsland[]
  findings: CensusFinding[]
  /** What the reader had to work out, such as a texture found under another path. */
  notes: string[]
  /** The picture's path, relative to `work/<name>/`. It is absent when the run drew no pictures. */
  picture?: string
}

/** How many of the source's vertices no face uses. */
export function strayVertices(findings: CensusFinding[]): number {
  return findings.find(({ kind }) => kind === 'stray_vertices')?.count ?? 0
}
