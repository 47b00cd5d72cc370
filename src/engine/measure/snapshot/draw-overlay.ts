/** The snapshot with what G1 made of it: the mask, each expected edge with its tolerance, and each measured edge. */
import { type EdgeFigures, rowAt } from '../../../shared/drape-figures'
import type { Image } from '../../core/image/image'
import { drawOverlay } from '../../core/render/overlay'
import type { Camera, Marker, Rgb } from '../../core/render/scene'
import type { DrapeReading } from './read-drape'

const EXPECTED: Rgb = [40, 100, 220]
const PASSED: Rgb = [20, 130, 65]
const FAILED: Rgb = [205, 40, 35]
const LANDMARK: Rgb = [105, 110, 120]
const PAPER = 245
const FADE = 0.6

/** Everything but the cloth is faded. */
export function maskPicture(image: Image, { cloth }: Pick<DrapeReading, 'cloth'>): Image {
  const data = new Uint8Array(image.data.length).fill(255)
  for (let at = 0; at < cloth.length; at++) {
    const kept = ((cloth[at] ? 1 : 1 - FADE) * image.data[at * 4 + 3]) / 255
    for (let i = at * 4; i < at * 4 + 3; i++) data[i] = PAPER + kept * (image.data[i] - PAPER)
  }
  return { ...image, data }
}

export function edgesPicture(
  image: Image,
  reading: DrapeReading,
  edges: EdgeFigures[],
  landmarks: Record<string, number>,
): Image {
  const picture = maskPicture(image, reading)
  const { width, height } = picture
  const row = (heightM: number): number => rowAt(reading.scale, heightM)
  const weight = Math.max(1, Math.round(height / 900))
  const markers: Marker[] = []
  const label = (across: number, heightM: number, text: string, color: Rgb): void => {
    markers.push({ kind: 'label', at: [across * width, 0, -row(heightM)], text, color })
  }
  const line = (heightM: number, color: Rgb, dash?: number): void =>
    tintRows(picture, row(heightM) - weight, row(heightM) + weight, color, 1, dash)

  for (const [name, heightM] of Object.entries(landmarks)) {
    line(heightM, LANDMARK, 2 * weight)
    label(0.5, heightM, name, LANDMARK)
  }
  for (const { band, edge, expected_m, tol_m, measured_m, pass } of edges) {
    tintRows(picture, row(expected_m + tol_m), row(expected_m - tol_m), EXPECTED, 0.16)
    line(expected_m, EXPECTED, 8 * weight)
    label(0.2, expected_m, `${band} ${edge} ${expected_m.toFixed(2)}`, EXPECTED)
    if (measured_m === undefined) continue
    line(measured_m, pass ? PASSED : FAILED)
    label(0.87, measured_m, measured_m.toFixed(3), pass ? PASSED : FAILED)
  }
  // With this camera, a point's X is its column and its Z is minus its row.
  const camera: Camera = { target: [width / 2, 0, -height / 2], from: [0, -1, 0], height }
  drawOverlay(picture, { objects: [], camera, markers, caption: 'Dashed: expected. Solid: measured. In metres.' })
  return picture
}

function tintRows(
  { width, height, data }: Image,
  from: number,
  to: number,
  color: Rgb,
  amount: number,
  dash = width,
): void {
  for (let y = Math.max(0, Math.round(from)); y < Math.min(height, Math.round(to)); y++) {
    for (let x = 0; x < width; x++) {
      if (Math.floor(x / dash) % 2 === 1) continue
      const at = (y * width + x) * 4
      for (let i = 0; i < 3; i++) data[at + i] += amount * (color[i] - data[at + i])
    }
  }
}
