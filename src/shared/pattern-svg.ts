/** Draws a pattern at true size, in millimetres. The two edges of a seam share a colour, and faults are red. */
import {
  describeEdge,
  type Edge,
  edgeLength,
  outlineOf,
  type Panel,
  type Pattern,
  type PatternFault,
  panelBounds,
  pointAlong,
  signedArea,
  type Vec2,
} from './pattern'
import { layOut } from './pattern-layout'

const SEAM_COLORS = ['#1f6fd0', '#0d8a5f', '#b86a00', '#8a4fd3', '#0b8798', '#6f7d12', '#b0459b', '#7a5a3a']
const INK = '#30343b'
const FAULT = '#d81e2c'

type OnSheet = (point: Vec2) => Vec2

export function patternSvg(pattern: Pattern, faults: PatternFault[] = []): string {
  const { width, height, offsets } = layOut(pattern)
  const fontSize = Math.max(width, height) * 15
  const colors = new Map<string, string>()
  pattern.seams.forEach(({ a, b }, seam) => {
    for (const end of [a, b]) colors.set(describeEdge(end), SEAM_COLORS[seam % SEAM_COLORS.length])
  })
  for (const end of faults.flatMap(({ edges }) => edges)) colors.set(describeEdge(end), FAULT)
  const panels = pattern.panels.map((panel, i) => {
    const onSheet: OnSheet = ([x, y]) => [millimetres(offsets[i][0] + x), millimetres(offsets[i][1] - y)]
    return panel.edges.length > 0 ? panelGroup(panel, onSheet, colors, fontSize) : ''
  })
  const [right, bottom] = [millimetres(width), millimetres(height)]
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${right}mm" height="${bottom}mm" viewBox="0 0 ${right} ${bottom}"`,
    ` font-family="Inter, Segoe UI, sans-serif" font-size="${fontSize.toFixed(1)}" text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">`,
    `<rect width="${right}" height="${bottom}" fill="#fbfaf7"/>`,
    ...panels,
    '</svg>\n',
  ].join('\n')
}

function panelGroup(panel: Panel, onSheet: OnSheet, colors: Map<string, string>, fontSize: number): string {
  const list = (points: Vec2[]): string => points.map((point) => onSheet(point).join(',')).join(' ')
  const { min, max } = panelBounds(panel)
  const [x, y] = onSheet([(min[0] + max[0]) / 2, (min[1] + max[1]) / 2])
  const isNarrow =
    millimetres(max[0] - min[0]) < 0.6 * fontSize * panel.name.length && max[1] - min[1] > max[0] - min[0]
  const inset = (fontSize / 1000) * (signedArea(panel) > 0 ? 0.9 : -0.9)
  const hasRoom = millimetres(Math.min(max[0] - min[0], max[1] - min[1])) > 3 * fontSize
  const edges = panel.edges.flatMap((edge, number) => {
    const color = colors.get(describeEdge({ panel: panel.name, edge: number }))
    const width = fontSize * (color === FAULT ? 0.45 : color ? 0.2 : 0.08)
    const dashes = edge.elastic ? ` stroke-dasharray="${(fontSize / 3).toFixed(1)}"` : ''
    const line = `<polyline points="${list(edge.points)}" fill="none" stroke="${color ?? INK}" stroke-width="${width.toFixed(1)}"${dashes}/>`
    if (color !== FAULT && (!hasRoom || millimetres(edgeLength(edge)) < 1.5 * fontSize)) return line
    const [labelX, labelY] = onSheet(besideMiddle(edge, inset))
    return [line, `<text x="${labelX}" y="${labelY}" dy=".35em" fill="${color ?? INK}">${number}</text>`]
  })
  return [
    '<g>',
    `<polygon points="${list(outlineOf(panel))}" fill="#e9e4d8"/>`,
    ...edges,
    `<text transform="translate(${x} ${y})${isNarrow ? ' rotate(-90)' : ''}" dy=".35em" font-weight="600" fill="${INK}">${escaped(panel.name)}</text>`,
    '</g>',
  ].join('\n')
}

/** The point to the left of an edge's middle. */
function besideMiddle(edge: Edge, distance: number): Vec2 {
  const [[x, y], [nextX, nextY]] = [pointAlong(edge, 0.49), pointAlong(edge, 0.51)]
  const scale = distance / (Math.hypot(nextX - x, nextY - y) || 1)
  return [x - (nextY - y) * scale, y + (nextX - x) * scale]
}

function millimetres(metres: number): number {
  return Math.round(metres * 1e4) / 10
}

function escaped(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ').replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`)
}
