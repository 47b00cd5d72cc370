import { mkdirSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readSource } from '../../../../src/engine/adapters/sources/read-source'
import { wedgeVertices } from '../../../../src/engine/core/geometry/cloth'
import { faceAreaVectors } from '../../../../src/engine/core/geometry/mesh'
import { encodePng } from '../../../../src/engine/core/image/image'
import { readImage } from '../../../../src/engine/io/image/read-image'
import { writeObj } from '../../../../src/engine/io/obj/write-obj'
import { InputError } from '../../../../src/shared/errors'
import { LIMITS } from '../../../../src/shared/limits'
import { asSource, fixtureSkirt, plainMaterial } from '../../../helpers/fixture'
import { tempFolder } from '../../../helpers/temp-folder'

const POINTS = 'v 0 0 0\nv 1.5 0 0\nv 1.5 2 -0.25\nv 0 2 0\n'
const UVS = 'vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n'
const QUAD = `${POINTS}${UVS}f 1/1 2/2 3/3 4/4\n`
const TEXTURED = `mtllib a.mtl\nusemtl Wool\n${QUAD}`

const png = (...rgba) => encodePng({ width: 1, height: 1, data: Uint8Array.from(rgba) })
const [RED, BLUE] = [await png(255, 0, 0, 255), await png(0, 0, 255, 255)]
const pixelOf = async (material) => [...(await readImage(material.baseColorTexture.bytes)).data]
const bytes = (...pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)))

/** Writes the files and reads the first. */
async function readFiles(files, folder = tempFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  const [notes, dependencies] = [[], []]
  const hooks = { note: (note) => notes.push(note), dependOn: (path) => dependencies.push(path) }
  return { mesh: await readSource(join(folder, Object.keys(files)[0]), hooks), notes, dependencies, folder }
}
const read = async (text) => (await readFiles({ 'a.obj': text })).mesh

describe('OBJ', () => {
  it('turns Y up to Z up and v to run down the image', async () => {
    const mesh = await read(QUAD)
    expect([...mesh.positions]).toEqual([0, 0, 0, 1.5, 0, 0, 1.5, 0.25, 2, 0, 0, 2])
    expect([...mesh.indices]).toEqual([0, 1, 2, 0, 2, 3])
    expect([...mesh.uvs]).toEqual([0, 1, 1, 1, 1, 0, 0, 0])
  })

  const spellings = {
    CRLF: QUAD.replaceAll('\n', '\r\n'),
    CR: QUAD.replaceAll('\n', '\r'),
    BOM: `\uFEFF${QUAD}`,
    'UTF-16': Buffer.from(`\uFEFF${QUAD}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\uFEFF${QUAD}`, 'utf16le').swap16(),
    'no final line break': QUAD.trim(),
    'tabs and indents': QUAD.replaceAll(' ', ' \t').replaceAll('\n', ' \n  '),
    'no-break spaces': QUAD.replaceAll(' ', '\u00A0'),
    capitals: QUAD.toUpperCase(),
    comments: `# C:\\work\\\n${QUAD.replaceAll('\n', ' # note\n')}`,
    continuations: QUAD.replace('2/2 ', '2/2 \\\r\n').replace('v 1.5 2', 'v 1.5\\\n2'),
    'decimal commas': QUAD.replaceAll('.', ','),
    exponents: QUAD.replaceAll('1.5', '+15E-1').replace('-0.25', '-.2500000000000000000000000000'),
    'negative indices': `${POINTS}${UVS}f -4/-4 -3/-3 -2/-2 -1/-1\n`,
    normals: `${POINTS}${UVS}vn 0 0 1\nf 1/1/1 2/2/1 3/3/1 4/4/1\n`,
    'faces ahead of vertices': `f 1/1 2/2 3/3 4/4\n${POINTS}${UVS}`,
    'vertex colours': QUAD.replace(/^v .*/gm, '$& 1 0.5 0'),
  }
  it.each(Object.entries(spellings))('reads %s as the plain file', async (_, text) => {
    expect({ ...(await read(text)), attributes: undefined }).toEqual(await read(QUAD))
  })

  it('reads statements that straddle blocks, and counts their lines', async () => {
    const many = `${'v 1.25 \\\r\n2.5 3\r\n'.repeat(150_000)}f 1 2 -1\r\n`
    const { positions } = await read(many)
    expect(positions.length).toBe(450_000)
    expect(new Set(positions)).toEqual(new Set([1.25, -3, 2.5]))
    await expect(read(`${many}f 1 2`)).rejects.toThrow('line 300002')
  })

  it.each([
    ['an L', [0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2], 3],
    ['a dart', [0, 0, 2, 1, 4, 0, 2, 3], 4],
    ['a square with a corner on its side', [0, 0, 1, 0, 2, 0, 2, 2, 0, 2], 4],
  ])('cuts %s inside its outline, in either winding', async (_, outline, area) => {
    const points = outline.flatMap((x, i) => (i % 2 ? [] : `v ${x} ${outline[i + 1]} 0\n`))
    const corners = points.map((_, i) => i + 1)
    for (const [order, sign] of [
      [corners, -1],
      [corners.toReversed(), 1],
    ]) {
      const areas = faceAreaVectors(await read(`${points.join('')}f ${order.join(' ')}`)).filter((_, i) => i % 3 === 1)
      expect(areas.reduce((sum, value) => sum + Math.abs(value), 0)).toBe(area)
      expect(areas.every((value) => value * sign >= 0)).toBe(true)
    }
  })

  it('names faces by their group, else their object', async () => {
    const mesh = await read(`${POINTS}f 1 2 3\no Left sleeve\nf 1 2 3\ng Unused\ng Cuff #2\nf 1 2 3\ng\nf 1 2 3`)
    expect(mesh.groups).toEqual(['default', 'Left sleeve', 'Cuff #2'])
    expect([...mesh.faceGroups]).toEqual([0, 1, 2, 1])
  })

  it.each([
    ['', 'The file is empty'],
    ['<html>Not found</html>', 'holds no OBJ mesh'],
    [POINTS, 'vertices but no faces'],
    ['glTF\0\0\0\0', 'not a text file'],
    [`${POINTS}v 1 nan 0`, 'line 5: "nan" is not a finite number'],
    [`${POINTS}v 1 -1.#IND 0`, 'line 5: "-1.#IND" is not a finite'],
    [`${POINTS}v 1 1e39 0`, 'line 5: "1e39" is not a finite'],
    [`${POINTS}v 1 2`, 'line 5: This line has too few'],
    [`${POINTS}v 1,234 2 3\nf 1 2 3`, 'line 5: This line has a comma in a number'],
    [`${POINTS}v1 2 3`, 'line 5: "v1" has no space'],
    [`${POINTS}f 1 2`, 'line 5: This face has 2'],
    [`${POINTS}f 0 1 2`, 'line 5: This face uses vertex 0'],
    [`${POINTS}f -5 1 2`, 'line 5: This face uses vertex -5'],
    [`${POINTS}f 1 2 9\nf 1 2 3`, 'line 5: This face uses vertex 9, but the file has only 4'],
    [`${POINTS}f 1/1 2/1 3/1`, 'line 5: This face uses texture coordinate 1'],
    [`${POINTS}${UVS}f 1/1 2/2 3`, 'line 9: The corner "3" is not written like'],
    [`${POINTS}${UVS}f 1/1 2/2 3/`, 'line 9: The corner "3/" is not written like'],
    [`${POINTS}f 1 2 3.5`, 'line 5: "3.5" is not a face corner'],
  ])('refuses %j', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message)
  })

  it('refuses a missing file, another format and a file past the size limit', async () => {
    const { folder } = await readFiles({ 'a.obj': QUAD })
    await expect(readSource(join(folder, 'b.obj'), {})).rejects.toThrow('no such file')
    await expect(readSource(join(folder, 'a.zprj'), {})).rejects.toThrow('Export the garment as OBJ')
    truncateSync(join(folder, 'a.obj'), LIMITS.sourceBytes + 1)
    await expect(readSource(join(folder, 'a.obj'), {})).rejects.toThrow('over 1 GB')
    truncateSync(join(folder, 'a.obj'), 0)
  })

  it('reads back what writeObj wrote', async () => {
    const source = asSource({ 'Front\nv 9 9 9': fixtureSkirt() }, [plainMaterial('Red wool', [0.5, 0.25, 0, 1])])
    const { obj, mtl } = writeObj(source)
    const { mesh } = await readFiles({ 'a.obj': obj, 'a.mtl': mtl })
    expect(mesh.indices).toEqual(source.indices)
    expect([...mesh.positions]).toEqual([...source.positions].map((value) => expect.closeTo(value, 6)))
    expect(mesh.materials).toEqual([{ ...source.materials[0], roughness: expect.closeTo(0.8) }])
  })
})

describe('MTL', () => {
  it('finds names with spaces, and bakes map options into the UVs', async () => {
    const { mesh, notes } = await readFiles({
      'red skirt.obj': `mtllib red skirt.mtl\nusemtl Red wool\n${QUAD}`,
      'red skirt.mtl': 'newmtl Red wool\r\nKd 0.8 0.8 0.8\r\nmap_Kd -clamp off -s 4 4 1 -o 0.5 0 0 wool plaid.png\r\n',
      'wool plaid.png': RED,
    })
    expect(mesh.materials[0]).toMatchObject({ name: 'Red wool', baseColor: [1, 1, 1, 1] })
    expect(await pixelOf(mesh.materials[0])).toEqual([255, 0, 0, 255])
    expect([...mesh.uvs]).toEqual([0.5, 1, 4.5, 1, 4.5, -3, 0.5, -3])
    expect(notes).toEqual([])
  })

  it.each([
    ['D:\\Old Work\\tex\\wool.png', 'wool.png'],
    ['D:\\Old Work\\tex\\wool.png', 'tex/wool.png'],
    ['/no/such/place/wool.png', 'wool.png'],
    ['"tex\\wool.png"', 'wool.png'],
    ['TEX\\WOOL.PNG', 'tex/wool.png'],
  ])('finds %s at %s, with a note', async (written, actual) => {
    const files = { 'a.obj': TEXTURED, 'a.mtl': `newmtl Wool\nmap_Kd ${written}`, [actual]: RED }
    const { mesh, notes } = await readFiles(files)
    expect(await pixelOf(mesh.materials[0])).toEqual([255, 0, 0, 255])
    // Where the disk ignores letter case, the last one is found as written.
    if (process.platform === 'linux') expect(notes).toEqual([expect.stringContaining('was found as')])
  })

  it.each([
    ['裙子', [0xc8, 0xb9, 0xd7, 0xd3]],
    ['치마', [0xc4, 0xa1, 0xb8, 0xb6]],
    ['été', [0xe9, 0x74, 0xe9]],
  ])('finds %s when the files spell it in a legacy encoding', async (name, legacy) => {
    const { mesh } = await readFiles({
      [`Māori kākahu/${name}.obj`]: bytes('mtllib ', legacy, '.mtl\nusemtl ', legacy, `\n${QUAD}`),
      [`Māori kākahu/${name}.mtl`]: bytes('newmtl ', legacy, '\nmap_Kd ', legacy, '.png'),
      [`Māori kākahu/${name}.png`]: BLUE,
    })
    expect(await pixelOf(mesh.materials[0])).toEqual([0, 0, 255, 255])
  })

  it('names a missing MTL or texture and depends on where it would be', async () => {
    const noLibrary = await readFiles({ 'a.obj': TEXTURED })
    expect(noLibrary.notes).toEqual([expect.stringContaining('"a.mtl" was not found')])
    expect(noLibrary.dependencies).toContain(join(noLibrary.folder, 'a.mtl'))
    const emptyLibrary = await readFiles({ 'a.obj': TEXTURED, 'a.mtl': '' })
    expect(emptyLibrary.notes).toEqual([expect.stringContaining('defines the material "Wool"')])
    const noTexture = await readFiles({ 'a.obj': TEXTURED, 'a.mtl': 'newmtl Wool\nmap_Kd wool.png' })
    expect(noTexture.notes).toEqual([expect.stringContaining('"wool.png" in a.mtl was not found')])
    expect(noTexture.dependencies).toContain(join(noTexture.folder, 'wool.png'))
  })

  it('reads colours, and puts an opacity map into the alpha', async () => {
    const { mesh } = await readFiles({
      'a.obj': `mtllib a.mtl b.mtl\nusemtl Lace\n${QUAD}usemtl Veil\nf 1 2 3`,
      'a.mtl': 'newmtl Lace\nmap_Kd red.png\nmap_d holes.png',
      'b.mtl': 'NEWMTL veil\nKd 0,5 0,25 1\nTr 0,25\nNs 250',
      'red.png': RED,
      'holes.png': await png(64, 64, 64, 255),
    })
    expect(await pixelOf(mesh.materials[0])).toEqual([255, 0, 0, 64])
    expect(mesh.materials).toMatchObject([
      { alphaMode: 'MASK' },
      { alphaMode: 'BLEND', baseColor: [0.5, 0.25, 1, 0.75], roughness: 0.5 },
    ])
  })

  it.each(['wool.<UDIM>.png', 'wool.1001.png'])('gives each UDIM tile of %s its own image', async (name) => {
    const { mesh } = await readFiles({
      'a.obj': `${TEXTURED}vt 2 0\nvt 2 1\nf 1/2 2/5 3/6 4/3`,
      'a.mtl': `newmtl Wool\nmap_Kd ${name}`,
      'wool.1001.png': RED,
      'wool.1002.png': BLUE,
    })
    expect([...mesh.faceMaterials]).toEqual([0, 0, 1, 1])
    expect(await Promise.all(mesh.materials.map(pixelOf))).toEqual([
      [255, 0, 0, 255],
      [0, 0, 255, 255],
    ])
    expect(mesh.uvs.slice(8)).toEqual(mesh.uvs.slice(0, 8))
  })

  it('does not take a repeating fabric for UDIM', async () => {
    const { mesh } = await readFiles({
      'a.obj': TEXTURED.replace(UVS, UVS.replaceAll('1', '8')),
      'a.mtl': 'newmtl Wool\nmap_Kd wool.1001.png',
      'wool.1001.png': RED,
      'wool.1026.png': BLUE,
    })
    expect(mesh.materials).toHaveLength(1)
    expect(Math.max(...mesh.uvs)).toBe(8)
  })
})

it('gives a sound mesh or an InputError for any damage to an OBJ or its MTL', async () => {
  const folder = tempFolder()
  const scraps = [
    '',
    ' ',
    '\n',
    '\r',
    '\\',
    '\\\n',
    '/',
    '-',
    ',',
    '.',
    '#',
    'e',
    '9',
    '0',
    '1e999',
    'é',
    '\0',
    'f ',
    'v ',
  ]
  const edits = fc.array(fc.tuple(fc.nat(400), fc.nat(3), fc.constantFrom(...scraps)), { maxLength: 3 })
  const damage = (text, changes) =>
    changes.reduce(
      (old, [at, cut, scrap]) => old.slice(0, at % old.length) + scrap + old.slice((at % old.length) + cut),
      text,
    )
  const mtl = 'newmtl Wool\nKd 0.5 0.2 0.1\nNs 20\nd 0.9\nmap_Kd -s 2 2 1 -o 1e1 0 red.png\n'
  await fc.assert(
    fc.asyncProperty(edits, edits, async (objEdits, mtlEdits) => {
      const files = {
        'a.obj': damage(`${TEXTURED}f 1 2 3 4 -2\n`, objEdits),
        'a.mtl': damage(mtl, mtlEdits),
        'red.png': RED,
      }
      const { mesh, error } = await readFiles(files, folder).catch((error) => ({ error }))
      if (error) return void expect(error).toBeInstanceOf(InputError)
      const numbers = [...mesh.positions, ...mesh.uvs, ...mesh.materials.flatMap((m) => [...m.baseColor, m.roughness])]
      expect(numbers.every(Number.isFinite)).toBe(true)
      expect(Math.max(...mesh.indices)).toBeLessThan(mesh.positions.length / 3)
      const vertices = wedgeVertices(mesh)
      expect(mesh.wedges.map((wedge) => vertices[wedge])).toEqual(mesh.indices)
    }),
    { seed: 7, numRuns: 300 },
  )
})
