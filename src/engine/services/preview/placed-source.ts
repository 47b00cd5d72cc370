import type { Body, SourceMesh } from '../../../shared/model'
import { readSource } from '../../adapters/sources/read-source'
import { surfaceOf } from '../../cloth/census/surface'
import { type Alignment, alignPositions } from '../../cloth/prepare/align'
import { bestCorrection, SEAT_POINTS } from '../../cloth/prepare/seat'
import { sampleByArea } from '../../core/geometry/area-sample'
import { stampOf } from '../../io/files/file-mark'

let latest: { path: string; stamps: Map<string, string>; source: SourceMesh } | undefined

/** Reads a source, or gives the last one again while it and its side files are unchanged. */
export async function currentSource(path: string): Promise<SourceMesh> {
  if (latest?.path === path && [...latest.stamps].every(([file, stamp]) => stampOf(file) === stamp))
    return latest.source
  const stamps = new Map([[path, stampOf(path)]])
  const source = await readSource(path, { dependOn: (file) => stamps.set(file, stampOf(file)), note: () => {} })
  latest = { path, stamps, source }
  return source
}

/**
 * Places a source on the body. Without an alignment it uses the best guess, so that the user can see why the garment
 * does not sit.
 */
export function placedPositions(source: SourceMesh, body: Body, alignment?: Alignment): Float32Array {
  const chosen = alignment ?? guessAlignment(source, body)
  return chosen ? alignPositions(source.positions, chosen) : source.positions
}

function guessAlignment(source: SourceMesh, body: Body): Alignment | undefined {
  const surface = surfaceOf(source)
  return bestCorrection(sampleByArea(surface, surface.areas, SEAT_POINTS).points, body.mesh)?.alignment
}
