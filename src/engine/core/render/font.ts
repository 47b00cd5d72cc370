/**
 * A small stroke font. A glyph is a list of strokes separated by spaces, and a stroke is a list of points of two digits
 * each: column, then row. Capitals run from row 1 to the baseline at row 7, small letters start at row 3, and tails end
 * at row 9.
 */
const BOWL = '061737464433130406'
const RING = '113142463717060211'

// biome-ignore format: a table reads best in rows
const GLYPHS: Record<string, string> = {
  A: '072147 1535', B: '07013142433404 3445463707', C: '4231110206173746', D: '01314246370701', E: '41010747 0434',
  F: '410107 0434', G: '42311102061737464424', H: '0107 4147 0444', I: '0121 1117 0727', J: '3136271706',
  K: '0107 4105 1447', L: '010747', M: '0701254147', N: '07014741', O: RING, P: '07013142433404', Q: `${RING} 2548`,
  R: '07013142433404 2447', S: '423111020314344546371706', T: '0141 2127', U: '010617374641', V: '012741',
  W: '0117233741', X: '0147 4107', Y: '012441 2427', Z: '01410747',
  a: '13334447 4515061747', b: '0107374644331304', c: '331304061737', d: '4147170604133344', e: '054544331304061737',
  f: '31211217 0333', g: '43483919 431304061747', h: '0107 0413334447', i: '0307 0101', j: '131809 1111',
  k: '0107 3305 1537', l: '010617', m: '0703 0413233437 3443536467', n: '0307 0413334447', o: BOWL,
  p: '0903334446371706', q: '4943130406173746', r: '0307 041333', s: '3313041525362707', t: '11162737 0333',
  u: '0306173746 4347', v: '032743', w: '0317345763', x: '0347 4307', y: '0327 431909', z: '03430747',
  0: RING, 1: '022127', 2: '02113142430747', 3: '02113142433424 344546371706', 4: '37310545', 5: '410104344546371706',
  6: '31110206173746453404', 7: '014117', 8: '14030211314243341405061737464534', 9: '17374642311102031444',
  '.': '0707', ',': '1708', ':': '0303 0707', ';': '1313 1708', '!': '0105 0707', '?': '02113142432425 2727',
  "'": '0102', '"': '0102 2122', '`': '0112', '-': '0434', _: '0848', '+': '0444 2226', '=': '0343 0545',
  '*': '2125 0244 4204', '/': '3008', '\\': '0038', '|': '0008', '(': '10020618', ')': '00121608', '[': '20000828',
  ']': '00202808', '{': '20111304151728', '}': '00111324151708', '<': '420446', '>': '024406', '^': '032143',
  '~': '04133544', '#': '1117 3137 0343 0545', '%': '4107 0111120201 3646473736', '&': '47121121320506172745',
  '@': '4543332425365665624121030628 2848', $: '423111020314344546371706 2028', '·': '0404', '°': '1021120110',
  '²': '0010210323', '×': '0336 3306', ' ': '',
}

/** Rows from the top of a line to its middle. */
export const MIDDLE_ROW = 4
const GAP = 1.8

export interface TextShape {
  /** Four numbers for each segment of a stroke: its start's x and y, then its end's, in font rows. */
  segments: number[]
  width: number
}

/** Lays out text as strokes. Accents are dropped, and a character that the font lacks becomes a question mark. */
export function shapeText(text: string): TextShape {
  const segments: number[] = []
  let left = 0
  for (const character of text.normalize('NFD').replace(/\p{M}/gu, '')) {
    let width = character === ' ' ? 1.5 : 0
    for (const stroke of (GLYPHS[character] ?? GLYPHS['?']).split(' ')) {
      for (let i = 0; i + 3 < stroke.length; i += 2) {
        const [x0, y0, x1, y1] = Array.from(stroke.slice(i, i + 4), Number)
        segments.push(left + x0, y0, left + x1, y1)
        width = Math.max(width, x0, x1)
      }
    }
    left += width + GAP
  }
  return { segments, width: Math.max(0, left - GAP) }
}
