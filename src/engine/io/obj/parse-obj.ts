import { LIMITS } from '../../../shared/limits'
import { endsMidNumber } from './cut-short'
import { nameOf } from './names'
import { Scanner } from './scanner'

/** The statements of an OBJ file, with positions turned to Z up and polygons not yet cut into triangles. */
export interface ObjData {
  positions: Float32Array
  /** In the file's convention: v runs up the image. Entry 0 is for corners that have no UV. */
  uvs: Float32Array
  /** The normals, turned to Z up as the positions are. Entry 0 is for corners that have no normal. */
  normals: Float32Array
  /** Each vertex's red, green and blue, as written. It is present if any vertex has a colour. */
  colours?: Float32Array
  /** For each polygon corner, its entry in `normals`. */
  cornerNormals: Uint32Array
  /** Two numbers for each polygon corner: its vertex and its entry in `uvs`. */
  corners: Uint32Array
  /** Three numbers for each polygon: its corner count, group and material. */
  polygons: Uint32Array
  triangleCount: number
  groups: string[]
  /** The empty name stands for faces that no `usemtl` covers. */
  materials: string[]
  libraries: Buffer[]
  notes: string[]
}

const MOST_MATERIALS = 0xffff
const MOST_VERTICES = LIMITS.sourceTriangles * 3
const MOST_LIBRARIES = 256
const SPACE = 32
const MINUS = 45
const SLASH = 47
const ZERO = 48
const LOWER_CASE = 32
const [LETTER_F, LETTER_N, LETTER_T, LETTER_V] = Buffer.from('fntv')
const IGNORED = new Set(['s', 'l', 'p', 'vp', 'mg', 'usemap', 'maplib', 'lod', 'shadow_obj', 'trace_obj'])

export function parseObj(path: string): ObjData {
  const parser = new ObjParser(new Scanner(path))
  parser.scanner.scan(() => parser.readStatement())
  const obj = parser.finish()
  const { openLine, line } = parser.scanner
  const stopsInVertices = /^v[tn]?\s/i.test(openLine) && obj.triangleCount > 0 && !parser.hasForwardReferences()
  if (stopsInVertices || (/^f\s/i.test(openLine) && endsMidNumber(obj))) {
    const fix = 'Export or copy it again. If the line is right, end it with a line break.'
    // The scanner has also counted the two line breaks that it adds to the end.
    parser.scanner.fail('The file stops in the middle of this line, so it was cut short.', fix, line - 2)
  }
  return obj
}

function doubled<T extends Float32Array | Uint32Array>(values: T): T {
  const larger = new (values.constructor as new (length: number) => T)(values.length * 2)
  larger.set(values)
  return larger
}

/** Names, numbered in the order that faces first use them. */
class Names {
  readonly numbers = new Map<string, number>()
  private number = -1

  constructor(private name: string) {}

  select(name: string): void {
    this.name = name
    this.number = -1
  }

  current(): number {
    if (this.number < 0) {
      this.number = this.numbers.get(this.name) ?? this.numbers.size
      this.numbers.set(this.name, this.number)
    }
    return this.number
  }
}

/** One of the file's numbered lists. A face may name an entry that comes later, so the highest is checked last. */
class NumberedList {
  count = 0
  highest = 0
  highestLine = 0

  constructor(readonly noun: string) {}
}

class ObjParser {
  private positions = new Float32Array(3 << 14)
  private uvs = new Float32Array(2 << 14)
  private normals = new Float32Array(3 << 14)
  private normalCount = 0
  private colours?: Float32Array
  private cornerNormals = new Uint32Array(1 << 16)
  private corners = new Uint32Array(2 << 16)
  private polygons = new Uint32Array(3 << 14)
  private readonly vertexList = new NumberedList('vertex')
  private readonly uvList = new NumberedList('texture coordinate')
  private cornerCount = 0
  private polygonCount = 0
  private object = 'default'
  private readonly groups = new Names('default')
  private readonly materials = new Names('')
  private readonly libraries = new Map<string, Buffer>()
  private unknown?: { word: string; line: number }

  constructor(readonly scanner: Scanner) {}

  readStatement(): void {
    const { scanner } = this
    const { bytes, at } = scanner
    const first = bytes[at] | LOWER_CASE
    const second = bytes[at + 1] | LOWER_CASE
    if (first === LETTER_F && bytes[at + 1] <= SPACE) {
      scanner.at++
      this.readFace()
    } else if (first === LETTER_V && bytes[at + 1] <= SPACE) {
      scanner.at++
      this.readVertex()
    } else if (first === LETTER_V && second === LETTER_T && bytes[at + 2] <= SPACE) {
      scanner.at += 2
      this.readUv()
    } else if (first === LETTER_V && second === LETTER_N) {
      scanner.at += 2
      this.readNormal()
    } else this.readRareStatement()
  }

  private readRareStatement(): void {
    const { scanner } = this
    const start = scanner.at
    const keyword = scanner.keyword()
    if (keyword === 'v') this.readVertex()
    else if (keyword === 'vt') this.readUv()
    else if (keyword === 'vn') this.readNormal()
    else if (keyword === 'f') this.readFace()
    else if (keyword === 'g') this.groups.select(nameOf(scanner.rest()) || this.object)
    else if (keyword === 'usemtl') this.materials.select(nameOf(scanner.rest()))
    else if (keyword === 'o') {
      this.object = nameOf(scanner.rest()) || 'default'
      this.groups.select(this.object)
    } else if (keyword === 'mtllib') {
      const name = scanner.rest()
      if (name.length) this.libraries.set(nameOf(name), name)
      if (this.libraries.size > MOST_LIBRARIES) scanner.fail(`The file names over ${MOST_LIBRARIES} MTL files.`)
    } else if (/^(v|vt|f)[-+.,;\d]/.test(keyword)) {
      // Skipping this line would shift the number of every later vertex.
      scanner.fail(`"${scanner.wordAt(start)}" has no space after its keyword.`, 'Separate the values with spaces.')
    } else if (!IGNORED.has(keyword)) this.unknown ??= { word: scanner.wordAt(start), line: scanner.line }
  }

  private coordinate(): number {
    if (!this.scanner.hasWord()) this.scanner.fail('This line has too few coordinates.')
    return this.scanner.number()
  }

  private readVertex(): void {
    const { scanner } = this
    const at = this.vertexList.count++ * 3
    if (at === this.positions.length) this.positions = doubled(this.positions)
    if (at >= MOST_VERTICES * 3) this.refuseSize(MOST_VERTICES, 'vertices')
    this.positions[at] = this.coordinate()
    this.positions[at + 2] = this.coordinate()
    this.positions[at + 1] = 0 - this.coordinate()
    if (!scanner.hasWord()) return
    const extras = []
    while (scanner.hasWord()) extras.push(scanner.number())
    if (extras.length < 3) return
    if (this.colours?.length !== this.positions.length) {
      const earlier = this.colours ?? []
      this.colours = new Float32Array(this.positions.length).fill(-1)
      this.colours.set(earlier)
    }
    this.colours.set(extras.slice(0, 3), at)
  }

  /** Reads a normal. Exporters write nan or -1.#IND for that of a face with no area, and such a normal stays zero. */
  private readNormal(): void {
    const at = ++this.normalCount * 3
    if (at === this.normals.length) this.normals = doubled(this.normals)
    if (at > MOST_VERTICES * 3) this.refuseSize(MOST_VERTICES, 'normals')
    try {
      this.normals[at] = this.coordinate()
      this.normals[at + 2] = this.coordinate()
      this.normals[at + 1] = 0 - this.coordinate()
    } catch {
      this.normals.fill(0, at, at + 3)
    }
  }

  private readUv(): void {
    const at = ++this.uvList.count * 2
    if (at === this.uvs.length) this.uvs = doubled(this.uvs)
    if (at > MOST_VERTICES * 2) this.refuseSize(MOST_VERTICES, 'texture coordinates')
    this.uvs[at] = this.coordinate()
    if (this.scanner.hasWord()) this.uvs[at + 1] = this.scanner.number()
  }

  private readFace(): void {
    const { scanner } = this
    const { bytes } = scanner
    let size = 0
    let faceSlashes = 0
    for (; scanner.hasWord(); size++) {
      const start = scanner.at
      const at = this.cornerCount++ * 2
      if (at === this.corners.length) {
        this.corners = doubled(this.corners)
        this.cornerNormals = doubled(this.cornerNormals)
      }
      if (at >= MOST_VERTICES * 2) this.refuseSize(LIMITS.sourceTriangles, 'triangles')
      this.corners[at] = this.reference(this.vertexList, start) - 1
      let slashes = 0
      if (bytes[scanner.at] === SLASH) {
        const next = bytes[++scanner.at]
        if (next > SPACE) slashes++
        if (next !== SLASH && next > SPACE) this.corners[at + 1] = this.reference(this.uvList, start)
      }
      if (bytes[scanner.at] === SLASH) {
        slashes++
        const negative = bytes[scanner.at + 1] === MINUS
        let end = scanner.at + (negative ? 2 : 1)
        let normal = 0
        while (bytes[end] >= ZERO && bytes[end] <= ZERO + 9) normal = normal * 10 + bytes[end++] - ZERO
        this.cornerNormals[at / 2] = negative ? Math.max(0, this.normalCount + 1 - normal) : normal
        scanner.at = end
      }
      if (bytes[scanner.at] > SPACE && !scanner.endsWord(scanner.at)) this.refuseCorner(start)
      if (size > 0 && slashes !== faceSlashes) {
        scanner.fail(`The corner "${scanner.wordAt(start)}" is not written like the others of its face.`)
      }
      faceSlashes = slashes
    }
    this.addPolygon(size)
  }

  private addPolygon(size: number): void {
    if (size < 3) this.scanner.fail(`This face has ${size} of the three corners that it needs.`)
    const at = this.polygonCount++ * 3
    if (at === this.polygons.length) this.polygons = doubled(this.polygons)
    this.polygons[at] = size
    this.polygons[at + 1] = this.groups.current()
    this.polygons[at + 2] = this.materials.current()
    if (this.polygons[at + 2] >= MOST_MATERIALS) this.refuseSize(MOST_MATERIALS, 'materials')
    if (this.cornerCount - 2 * this.polygonCount > LIMITS.sourceTriangles) {
      this.refuseSize(LIMITS.sourceTriangles, 'triangles')
    }
  }

  /** An entry's number, from 1. A negative one counts back from the latest entry. */
  private reference(list: NumberedList, cornerStart: number): number {
    const { scanner } = this
    const { bytes } = scanner
    const negative = bytes[scanner.at] === MINUS
    const first = negative ? scanner.at + 1 : scanner.at
    let at = first
    let value = 0
    for (let digit = bytes[at] - ZERO; digit >= 0 && digit <= 9; digit = bytes[++at] - ZERO) value = value * 10 + digit
    if (at === first) this.refuseCorner(cornerStart)
    scanner.at = at
    const number = negative ? list.count + 1 - value : value
    if (value === 0 || number < 1) {
      scanner.fail(`This face uses ${list.noun} ${negative ? -value : value}, which does not exist.`)
    }
    if (number > list.count && number > list.highest) {
      list.highest = number
      list.highestLine = scanner.line
    }
    return number
  }

  private refuseCorner(start: number): never {
    return this.scanner.fail(`"${this.scanner.wordAt(start)}" is not a face corner such as 7, 7/3 or 7/3/5.`)
  }

  private refuseSize(limit: number, things: string): never {
    return this.scanner.fail(
      `The mesh has over ${limit.toLocaleString('en')} ${things}.`,
      'Export it with a larger particle distance, or in several files.',
    )
  }

  hasForwardReferences(): boolean {
    return this.vertexList.highest + this.uvList.highest > 0
  }

  finish(): ObjData {
    const { scanner } = this
    for (const { noun, count, highest, highestLine } of [this.vertexList, this.uvList]) {
      if (highest <= count) continue
      scanner.fail(`This face uses ${noun} ${highest}, but the file has only ${count}.`, undefined, highestLine)
    }
    if (scanner.commaLine && scanner.pointLine) {
      scanner.fail(
        `This line has a comma in a number, but line ${scanner.pointLine} has a decimal point.`,
        'Write every number with a decimal point and no thousands separator.',
        scanner.commaLine,
      )
    }
    const notes = []
    if (scanner.commaLine) notes.push('The numbers have decimal commas, which were read as decimal points.')
    if (this.unknown)
      notes.push(`Unknown statements were skipped, first "${this.unknown.word}" on line ${this.unknown.line}.`)
    return {
      positions: this.positions.slice(0, this.vertexList.count * 3),
      uvs: this.uvs.subarray(0, (this.uvList.count + 1) * 2),
      normals: this.normals.subarray(0, (this.normalCount + 1) * 3),
      colours: this.colours,
      cornerNormals: this.cornerNormals.subarray(0, this.cornerCount),
      corners: this.corners.subarray(0, this.cornerCount * 2),
      polygons: this.polygons.subarray(0, this.polygonCount * 3),
      triangleCount: this.cornerCount - 2 * this.polygonCount,
      groups: [...this.groups.numbers.keys()],
      materials: [...this.materials.numbers.keys()],
      libraries: [...this.libraries.values()],
      notes,
    }
  }
}
