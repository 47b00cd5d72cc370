/** Lets a template name its edges, where the pattern numbers them. */
import type { Edge, Panel, PanelPlacement, Pattern, Vec2 } from '../../../../shared/pattern'
import { meetsStartToStart } from '../placing'

export interface NamedEdge extends Edge {
  name: string
}

type End = [panel: string, edge: string]

export class Sketch {
  readonly pattern: Pattern = { panels: [], seams: [] }
  private readonly panels = new Map<string, NamedEdge[]>()

  add(name: string, edges: NamedEdge[], placement: PanelPlacement, stripes?: Panel['stripes']): void {
    this.panels.set(name, edges)
    const unnamed = edges.map(({ name: _, ...edge }) => edge)
    this.pattern.panels.push({ name, edges: unnamed, placement, ...(stripes && { stripes }) })
  }

  sew(a: End, b: End, gathered = false): void {
    const [first, second] = [a, b].map(([panel, name]) => {
      const edges = this.panels.get(panel) ?? []
      return { edges, ref: { panel, edge: edges.findIndex((edge) => edge.name === name) } }
    })
    this.pattern.seams.push({ a: first.ref, b: second.ref, startToStart: meetsStartToStart(first, second), gathered })
  }

  /** Joins the named edges of a symmetric front to those of a symmetric back, on both sides of the body. */
  sewFrontToBack(front: string, back: string, ...edges: string[]): void {
    for (const edge of edges) {
      this.sew([front, `${edge}+`], [back, `${edge}-`])
      this.sew([front, `${edge}-`], [back, `${edge}+`])
    }
  }
}

export function mirrored(edges: NamedEdge[]): NamedEdge[] {
  return edges.map((edge) => ({ ...edge, points: edge.points.map(([x, y]): Vec2 => [-x, y]) }))
}

/** A whole panel from the half at positive x, whose edges gain `+`. Their mirror images gain `-`. */
export function symmetric(half: NamedEdge[]): NamedEdge[] {
  const other = mirrored(half).map((edge) => ({ ...edge, name: `${edge.name}-`, points: edge.points.toReversed() }))
  return [...half.map((edge) => ({ ...edge, name: `${edge.name}+` })), ...other.reverse()]
}
