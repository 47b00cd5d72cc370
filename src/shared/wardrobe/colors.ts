/** The colour names that items carry and scores use. */
export const COLORS: Record<string, string> = {
  black: '#1b1b1d',
  grey: '#8a8c90',
  white: '#f4f3ef',
  beige: '#d6c3a1',
  brown: '#6f4a2f',
  navy: '#1f2c52',
  red: '#c1272d',
  burgundy: '#6d1a2b',
  orange: '#e67a22',
  yellow: '#e8c93a',
  olive: '#6b6f35',
  green: '#2f8f4e',
  teal: '#1f8a8c',
  blue: '#3a6fc4',
  purple: '#7446a8',
  pink: '#e88fb0',
}

/** Colours that go with any other. */
export const NEUTRALS = ['black', 'grey', 'white', 'beige', 'brown', 'navy']

export interface Shade {
  /** In degrees. */
  hue: number
  /** The chroma. It and `light` run from 0 to 1. */
  chroma: number
  light: number
}

export function shadeOf(red: number, green: number, blue: number): Shade {
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)]
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue)
  return { hue: ((angle * 180) / Math.PI + 360) % 360, chroma: (most - least) / 255, light: (most + least) / 510 }
}

export function shadeOfHex(hex: string): Shade {
  const value = Number.parseInt(hex.slice(1), 16)
  return shadeOf(value >> 16, (value >> 8) & 255, value & 255)
}

export function colorName({ hue, chroma, light }: Shade): string {
  if (chroma < 0.04 + 0.08 * light) return light < 0.2 ? 'black' : light > 0.74 ? 'white' : 'grey'
  if (hue < 14 || hue >= 335) return light > 0.66 ? 'pink' : light < 0.26 ? 'burgundy' : 'red'
  if (hue < 48) return chroma > 0.55 ? 'orange' : light < 0.48 ? 'brown' : 'beige'
  if (hue < 80) return light < 0.42 ? 'olive' : chroma < 0.3 ? 'beige' : 'yellow'
  if (hue < 165) return 'green'
  if (hue < 195) return 'teal'
  if (hue < 255) return light < 0.27 ? 'navy' : 'blue'
  return hue > 300 && light > 0.5 ? 'pink' : 'purple'
}
