/** Rings, labels and the caption, drawn over a finished picture. */
import type { Image } from '../image/image'
import { project } from './camera'
import { MIDDLE_ROW, shapeText, type TextShape } from './font'
import type { Rgb, Scene } from './scene'

const WHITE: Rgb = [255, 255, 255]
const INK: Rgb = [24, 27, 33]
/** The smallest font row, in pixels, that can still be read. */
const SMALLEST_UNIT = 1
const LABEL_RADIUS = 6.5

type Point = [x: number, y: number]

export function drawOverlay(image: Image, { camera, markers = [], caption }: Scene): void {
  const unit = Math.max(1.3, Math.min(image.width, image.height) / 330)
  const labels: Label[] = []
  for (const marker of markers) {
    const [x, y] = project(marker.at, camera, image.width, image.height)
    if (marker.kind === 'label') labels.push(placeLabel([x, y], marker.text, marker.color, unit, labels))
    else {
      const radius = Math.max(4 * unit, (marker.radius * image.height) / camera.height)
      drawRing(image, [x, y], radius, 1.5 * unit, WHITE)
      drawRing(image, [x, y], radius, 0.85 * unit, marker.color)
    }
  }
  for (const { at, centre } of labels) drawStroke(image, at, centre, 0.5 * unit, INK)
  for (const label of labels) drawLabel(image, label, unit)
  if (caption) drawCaption(image, caption, unit)
}

/** A pill with text in it, joined by a line to the point that it names. */
interface Label {
  at: Point
  centre: Point
  /** Half the length of its straight part. */
  reach: number
  shape: TextShape
  color: Rgb
}

/** Places a label at its point or, where that would hide an earlier label, below that label. */
function placeLabel(at: Point, text: string, color: Rgb, unit: number, earlier: Label[]): Label {
  const shape = shapeText(text)
  const radius = LABEL_RADIUS * unit
  const reach = Math.max(0, (shape.width / 2 - 2.5) * unit)
  const centre: Point = [...at]
  const overlaps = (other: Label): boolean =>
    Math.abs(other.centre[0] - centre[0]) < 2 * radius + reach + other.reach &&
    Math.abs(other.centre[1] - centre[1]) < 2 * radius
  while (earlier.some(overlaps)) centre[1] += 1.2 * radius
  return { at, centre, reach, shape, color }
}

function drawLabel(image: Image, { centre: [x, y], reach, shape, color }: Label, unit: number): void {
  drawStroke(image, [x - reach, y], [x + reach, y], (LABEL_RADIUS + 0.8) * unit, WHITE)
  drawStroke(image, [x - reach, y], [x + reach, y], LABEL_RADIUS * unit, color)
  const isLight = 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2] > 140
  drawText(image, shape, [x - (shape.width * unit) / 2, y], unit, isLight ? INK : WHITE)
}

function drawCaption(image: Image, caption: string, unit: number): void {
  const shape = shapeText(caption)
  const top = Math.max(0, Math.round(image.height - 17 * unit))
  for (let y = top; y < image.height; y++) for (let x = 0; x < image.width; x++) blend(image, x, y, INK, 0.88)
  const fitted = Math.max(SMALLEST_UNIT, Math.min(unit, (image.width - 12 * unit) / shape.width))
  drawText(image, shape, [6 * unit, (top + image.height) / 2], fitted, WHITE)
}

function drawText(image: Image, { segments }: TextShape, [left, middle]: Point, unit: number, color: Rgb): void {
  const point = (i: number): Point => [left + segments[i] * unit, middle + (segments[i + 1] - MIDDLE_ROW) * unit]
  for (let i = 0; i < segments.length; i += 4) {
    const isDot = segments[i] === segments[i + 2] && segments[i + 1] === segments[i + 3]
    drawStroke(image, point(i), point(i + 2), (isDot ? 0.65 : 0.42) * unit, color)
  }
}

/** A line with round ends. */
function drawStroke(image: Image, [x0, y0]: Point, [x1, y1]: Point, radius: number, color: Rgb): void {
  const dx = x1 - x0
  const dy = y1 - y0
  const right = Math.min(image.width, Math.max(x0, x1) + radius + 1)
  const bottom = Math.min(image.height, Math.max(y0, y1) + radius + 1)
  for (let y = Math.max(0, Math.floor(Math.min(y0, y1) - radius - 1)); y < bottom; y++) {
    for (let x = Math.max(0, Math.floor(Math.min(x0, x1) - radius - 1)); x < right; x++) {
      const px = x + 0.5 - x0
      const py = y + 0.5 - y0
      const along = Math.min(1, Math.max(0, (px * dx + py * dy) / (dx * dx + dy * dy || 1)))
      blend(image, x, y, color, radius + 0.5 - Math.sqrt((px - along * dx) ** 2 + (py - along * dy) ** 2))
    }
  }
}

function drawRing(image: Image, [centreX, centreY]: Point, radius: number, halfWidth: number, color: Rgb): void {
  const reach = radius + halfWidth + 1
  for (let y = Math.max(0, Math.floor(centreY - reach)); y < Math.min(image.height, centreY + reach); y++) {
    for (let x = Math.max(0, Math.floor(centreX - reach)); x < Math.min(image.width, centreX + reach); x++) {
      const coverage =
        halfWidth + 0.5 - Math.abs(Math.sqrt((x + 0.5 - centreX) ** 2 + (y + 0.5 - centreY) ** 2) - radius)
      if (coverage > 0) blend(image, x, y, color, coverage)
    }
  }
}

function blend({ data, width }: Image, x: number, y: number, color: Rgb, coverage: number): void {
  if (coverage <= 0) return
  const pixel = (y * width + x) * 4
  const over = Math.min(1, coverage)
  const under = (data[pixel + 3] / 255) * (1 - over)
  for (let i = 0; i < 3; i++) data[pixel + i] = 0.5 + (color[i] * over + data[pixel + i] * under) / (over + under)
  data[pixel + 3] = 0.5 + 255 * (over + under)
}
