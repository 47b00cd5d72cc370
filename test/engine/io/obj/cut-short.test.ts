import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { parseObj } from '../../../../src/engine/io/obj/parse-obj'
import { tempFolder } from '../../../helpers/temp-folder'

const SIDE = 20
const path = join(tempFolder(), 'sheet.obj')
function parse(text) {
  writeFileSync(path, text)
  return parseObj(path)
}

function sheetLines(corner) {
  const points = Array.from({ length: SIDE * SIDE }, (_, i) => `${i % SIDE} ${Math.floor(i / SIDE)}`)
  const faces = points.flatMap((_, i) =>
    i % SIDE < SIDE - 1 && i < SIDE * (SIDE - 1)
      ? [
          [i + 1, i + 2, i + SIDE + 2],
          [i + 1, i + SIDE + 2, i + SIDE + 1],
        ]
      : [],
  )
  return [
    ...points.flatMap((point) => [`v ${point} 0`, `vt ${point}`, 'vn 0 0 1']),
    ...faces.map((face) => `f ${face.map(corner).join(' ')}`),
  ]
}

describe.each([
  ['v', (n) => `${n}`],
  ['v/vt', (n) => `${n}/${n}`],
  ['v/vt/vn', (n) => `${n}/${n}/${n}`],
])('an OBJ with %s corners and no last line break', (_, corner) => {
  const lines = sheetLines(corner)

  it('is read when its last line is whole', () => {
    for (const faces of [1, 2, 3, 40, 41, 722]) {
      expect(parse(lines.slice(0, SIDE * SIDE * 3 + faces).join('\n')).triangleCount).toBe(faces)
    }
  })

  it.each([1, 2])('is refused at its last line when that has lost %i digits', (digits) => {
    expect(() => parse(lines.join('\r\n').slice(0, -digits))).toThrow(
      `line ${lines.length}: The file stops in the middle`,
    )
  })

  it("is refused when it stops among a later object's vertices", () => {
    expect(() => parse([...lines, 'o second', 'v 0.25 1.5 0.1'].join('\n'))).toThrow('cut short')
  })
})
