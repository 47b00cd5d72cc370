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

/** A colour in OKLCh (Björn Ottosson, "A perceptual color space for image processing", 2020). */
export interface Shade {
  /** From 0 for black to 1 for white. */
  light: number
  /** 0 for a grey, and about 0.3 for the most vivid colours. */
  chroma: number
  /** In degrees: red is near 30, yellow 105, green 145 and blue 260. */
  hue: number
}

export function shadeOf(...levels: [red: number, green: number, blue: number]): Shade {
  const [r, g, b] = levels.map((level) => (level <= 10.31 ? level / 3294.6 : ((level + 14.025) / 269.025) ** 2.4))
  const long = Math.cbrt(0.41222 * r + 0.53633 * g + 0.05145 * b)
  const medium = Math.cbrt(0.2119 * r + 0.6807 * g + 0.1074 * b)
  const short = Math.cbrt(0.0883 * r + 0.28172 * g + 0.62998 * b)
  const redness = 1.978 * long - 2.42859 * medium + 0.45059 * short
  const yellowness = 0.0259 * long + 0.78277 * medium - 0.80867 * short
  return {
    light: 0.21045 * long + 0.79362 * medium - 0.00407 * short,
    chroma: Math.hypot(redness, yellowness),
    hue: ((Math.atan2(yellowness, redness) * 180) / Math.PI + 360) % 360,
  }
}

export function shadeOfHex(hex: string): Shade {
  const value = Number.parseInt(hex.slice(1), 16)
  return shadeOf(value >> 16, (value >> 8) & 255, value & 255)
}

/** The name in `COLORS` that a person would give the shade. */
export function colorName({ light, chroma, hue }: Shade): string {
  const isWarm = hue >= 35 && hue < 128
  // A warm tint reads as beige or brown sooner than a cool one reads as blue or green.
  const isGrey = chroma < (light < 0.36 || light > 0.75 || isWarm ? 0.023 : 0.038)
  if (isGrey || light < 0.14) return light < 0.36 ? 'black' : light > 0.88 ? 'white' : 'grey'
  if (hue >= 345 || hue < 12) return light > 0.55 ? 'pink' : light > 0.46 && hue < 12 ? 'red' : 'burgundy'
  if (hue < 36 || (hue < 42 && light < 0.62 && chroma > 0.22 * light)) {
    if (light > (chroma > 0.13 ? 0.69 : 0.6)) return 'pink'
    if (chroma < (hue > 22 ? 0.09 : 0.05)) return 'brown'
    return light < 0.43 ? 'burgundy' : 'red'
  }
  if (hue < 78) {
    if (light < 0.57 || (light < 0.68 && chroma < 0.125)) return 'brown'
    return chroma > (hue < 65 ? 0.09 : 0.11) ? 'orange' : hue < 45 ? 'pink' : 'beige'
  }
  if (hue < 114) {
    if (light < 0.64) return hue < 95 ? 'brown' : 'olive'
    return chroma < 0.09 ? 'beige' : light < 0.72 && hue > 102 ? 'olive' : 'yellow'
  }
  if (hue < 128 && light < 0.66) return 'olive'
  if (hue < 175) return 'green'
  if (hue < 215) return light > 0.86 && hue > 183 ? 'blue' : 'teal'
  if (hue < 283) return light < 0.38 && chroma < 0.2 ? 'navy' : 'blue'
  return hue > 328 && light > 0.62 ? 'pink' : 'purple'
}
