/** Cuts a closed shape into the panels of a garment. */
import type { Material, Mesh, SourceMesh, Vec3 } from '../../../shared/model'
import { compactIndices, gather } from '../../core/geometry/cloth'
import { mergeMeshes, pointAt } from '../../core/geometry/mesh'
import { mix } from '../../core/mannequin/curves'
import type { Field } from '../../core/mannequin/fields'

export interface SamplePanel<Line extends string> {
  name: string
  material: Material
  /** The side of each line that the panel lies on: true where its field is positive. */
  within: Partial<Record<Line, boolean>>
  /** Where a point lies on the flat fabric, in repeats of its texture. */
  flatten: (point: Vec3) => [number, number]
}

interface Cutting {
  positions: number[]
  indices: number[]
  /** For each face, one bit for each line cut so far, which is set if the face is on the line's positive side. */
  sides: number[]
  /** Vertices on a line, which later lines must not move. */
  pinned: Set<number>
}

/**
 * A line that passes this close to a vertex, as a share of the edge, goes through the vertex so as not to leave a
 * sliver.
 */
const SNAP = 0.3

/**
 * Each panel is a group and an island of its own, and meets its neighbours at equal positions, as in an unwelded
 * export from Marvelous Designer. A face goes to the first panel that fits; what no panel takes is dropped.
 */
export function cutPanels<Line extends string>(
  shape: Mesh,
  lines: Record<Line, Field>,
  panels: SamplePanel<NoInfer<Line>>[],
): SourceMesh {
  const names = Object.keys(lines) as Line[]
  const cutting: Cutting = {
    positions: [...shape.positions],
    indices: [...shape.indices],
    sides: [],
    pinned: new Set(),
  }
  for (const [bit, name] of names.entries()) cutAlong(cutting, lines[name], 1 << bit)
  const panelOfFace = cutting.sides.map((sides) =>
    panels.findIndex(({ within }) => names.every((name, bit) => within[name] !== !(sides & (1 << bit)))),
  )
  const [positions, corners] = [Float32Array.from(cutting.positions), Uint32Array.from(cutting.indices)]
  const pieces = panels.map((_, panel): Mesh => {
    const faces = [...panelOfFace.keys()].filter((face) => panelOfFace[face] === panel)
    const { indices, kept } = compactIndices(gather(corners, 3, faces), positions.length / 3)
    return { positions: gather(positions, 3, kept), indices }
  })
  const uvs = pieces.flatMap((piece, panel) =>
    Array.from({ length: piece.positions.length / 3 }, (_, i) =>
      panels[panel].flatten(pointAt(piece.positions, i)),
    ).flat(),
  )
  const materials = [...new Set(panels.map((panel) => panel.material))]
  const faceGroups = Uint32Array.from(panelOfFace.filter((panel) => panel >= 0)).sort()
  const merged = mergeMeshes(pieces)
  return {
    ...merged,
    wedges: merged.indices,
    uvs: Float32Array.from(uvs),
    faceMaterials: Uint16Array.from(faceGroups, (panel) => materials.indexOf(panels[panel].material)),
    materials,
    groups: panels.map((panel) => panel.name),
    faceGroups,
  }
}

/** Splits the faces that a line crosses, and marks those on its positive side with `bit`. */
function cutAlong(cutting: Cutting, line: Field, bit: number): void {
  const { positions, indices, sides, pinned } = cutting
  const values = Array.from({ length: positions.length / 3 }, (_, i) =>
    line(positions[i * 3], positions[i * 3 + 1], positions[i * 3 + 2]),
  )
  const shareOf = (from: number, to: number): number => values[from] / (values[from] - values[to])
  const place = (vertex: number, from: number, to: number): number => {
    const share = shareOf(from, to)
    for (let axis = 0; axis < 3; axis++) {
      positions[vertex * 3 + axis] = mix(positions[from * 3 + axis], positions[to * 3 + axis], share)
    }
    values[vertex] = 0
    return vertex
  }
  const following = (corner: number): number => indices[corner % 3 === 2 ? corner - 2 : corner + 1]

  for (const [corner, from] of indices.entries()) {
    const to = following(corner)
    const mayMove = !pinned.has(from) || pinned.has(to)
    if (mayMove && values[from] * values[to] < 0 && shareOf(from, to) < SNAP) place(from, from, to)
  }

  const crossings = new Map<number, number>()
  const crossing = (from: number, to: number): number => {
    const edge = Math.min(from, to) * 2 ** 24 + Math.max(from, to)
    const vertex = crossings.get(edge) ?? place(values.length, from, to)
    crossings.set(edge, vertex)
    return vertex
  }
  cutting.indices = []
  cutting.sides = []
  for (let face = 0; face * 3 < indices.length; face++) {
    const outline: number[] = []
    for (let corner = face * 3; corner < face * 3 + 3; corner++) {
      outline.push(indices[corner])
      if (values[indices[corner]] * values[following(corner)] < 0)
        outline.push(crossing(indices[corner], following(corner)))
    }
    for (const sign of outline.every((vertex) => values[vertex] === 0) ? [1] : [1, -1]) {
      const piece = outline.filter((vertex) => values[vertex] * sign >= 0)
      for (let i = 2; i < piece.length; i++) {
        cutting.indices.push(piece[0], piece[i - 1], piece[i])
        cutting.sides.push((sides[face] ?? 0) | (sign > 0 ? bit : 0))
      }
    }
  }
  for (const [vertex, value] of values.entries()) if (value === 0) pinned.add(vertex)
}
