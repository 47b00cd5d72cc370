import { CENSUS_VERSION, type Census, type CensusFinding, type CensusIsland } from '../../../shared/census'
import { counted } from '../../../shared/counted'
import type { SourceMesh } from '../../../shared/model'
import { findAvatar } from './avatar'
import { boundsOfIslands, describeIslands, faceIslands, listIslands } from './islands'
import { DEGENERATE, DUPLICATE, surfaceOf } from './surface'
import { measureThickness } from './thickness'

const known = new WeakMap<SourceMesh, CensusIsland[]>()

/** The islands as census.json lists them. */
export function islandsOf(source: SourceMesh): CensusIsland[] {
  const remembered = known.get(source)
  if (remembered) return remembered
  const surface = surfaceOf(source)
  const islands = describeIslands(source, surface.areas)
  for (const island of findAvatar(islands, surface, faceIslands(source))) island.avatar = true
  known.set(source, islands)
  return islands
}

export function takeCensus(source: SourceMesh, fileName: string, notes: string[]): Census {
  const islands = islandsOf(source)
  return {
    version: CENSUS_VERSION,
    source: fileName,
    verts: source.positions.length / 3,
    tris: source.indices.length / 3,
    ...boundsOfIslands(islands),
    groups: [...new Set(islands.flatMap((island) => island.groups))],
    materials: [...new Set(islands.flatMap((island) => island.materials))],
    findings: findingsOf(source, islands),
    notes,
    islands,
  }
}

function findingsOf(source: SourceMesh, islands: CensusIsland[]): CensusFinding[] {
  const surface = surfaceOf(source)
  const { ofFace } = faceIslands(source)
  const findings: CensusFinding[] = []

  const avatar = islands.filter((island) => island.avatar).map((island) => island.index)
  if (avatar.length) {
    const message = `The avatar seems to have been exported with the garment (${listIslands(avatar)}). It is left out unless a part lists it.`
    findings.push({ kind: 'avatar', message, islands: avatar })
  }

  const clothAreas = avatar.length
    ? surface.areas.map((area, face) => (islands[ofFace[face]].avatar ? 0 : area))
    : surface.areas
  const thickness = measureThickness(surface, clothAreas)
  if (thickness) {
    const message = `The cloth is thick: two shells about ${Number(thickness.toPrecision(2))} source units apart. If triangles run short, reduce drops the inner one.`
    findings.push({ kind: 'thick', message })
  }

  const addFaces = (
    kind: CensusFinding['kind'],
    marks: Uint8Array,
    mark: number,
    noun: string,
    remedy: string,
  ): void => {
    const where = new Set<number>()
    let count = 0
    for (let face = marks.indexOf(mark); face >= 0; face = marks.indexOf(mark, face + 1), count++)
      where.add(ofFace[face])
    if (count === 0) return
    const numbers = [...where].sort((a, b) => a - b)
    findings.push({
      kind,
      message: `${counted(count, noun)} in ${listIslands(numbers)} ${remedy}.`,
      count,
      islands: numbers,
    })
  }
  addFaces('flipped', surface.flipped, 1, 'flipped face', 'will be turned to match the cloth beside them')
  addFaces('degenerate_faces', surface.faults, DEGENERATE, 'zero-area face', 'will be removed')
  addFaces('duplicate_faces', surface.faults, DUPLICATE, 'duplicate face', 'will be removed')

  const stray = source.positions.length / 3 - islands.reduce((sum, island) => sum + island.verts, 0)
  if (stray) {
    const message = `${counted(stray, 'stray vertex', 'stray vertices')}, used by no face, will be removed.`
    findings.push({ kind: 'stray_vertices', message, count: stray })
  }
  return findings
}
