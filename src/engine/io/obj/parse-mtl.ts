import type { Vec3 } from '../../../shared/model'
import { nameOf, spellingsOf } from './names'
import { Scanner } from './scanner'

export interface TextureMap {
  /** The readings of the file's name, likeliest first. */
  spellings: string[]
  scale: [number, number]
  offset: [number, number]
  /** The value of the `-bm` option. */
  bumpScale?: number
  /** Whether the map has the option `-clamp on`. */
  isClamped?: boolean
}

type MapRole = 'colour' | 'opacity' | 'normal' | 'bump' | 'emissive'

/** One `newmtl` block, as written. */
export interface MtlEntry {
  name: string
  /** The MTL file. */
  library: string
  colours: { kd?: Vec3; ke?: Vec3 }
  values: { ns?: number; d?: number; tr?: number; pr?: number; pm?: number }
  maps: Partial<Record<MapRole, TextureMap>>
  /** The keywords of the maps that glTF has no place for. */
  otherMaps?: string[]
}

const MAP_ROLES = new Map<string, MapRole>([
  ['map_kd', 'colour'],
  ['map_d', 'opacity'],
  ['map_ke', 'emissive'],
  ['norm', 'normal'],
  ['map_kn', 'normal'],
  ['map_bump', 'bump'],
  ['bump', 'bump'],
])

/** Matches the maps that glTF cannot hold. The ambient map is left out, since exporters repeat the colour map there. */
const OTHER_MAP = /^(map_(?!ka$)\w+|disp|decal|refl)$/

const LARGEST_OPTION = 1e9

/** An option ahead of a map's file name: one with up to three numbers, or one with a single word. */
const MAP_OPTION =
  /^-(?:(s|o|t|mm|bm|boost|texres)((?:[ \t]+[-+]?[.,]?\d[\d.,]*(?:e[-+]?\d+)?(?=[ \t])){1,3})|(?:blend[uv]|cc|clamp|imfchan|type|colorspace)[ \t]+\S+)[ \t]+/i

export function parseMtl(library: string): MtlEntry[] {
  const scanner = new Scanner(library)
  const entries: MtlEntry[] = []
  scanner.scan(() => {
    const keyword = scanner.keyword()
    if (keyword === 'newmtl') entries.push({ name: nameOf(scanner.rest()), library, colours: {}, values: {}, maps: {} })
    else if (entries.length) readProperty(scanner, keyword, entries[entries.length - 1])
  })
  return entries
}

function readProperty(scanner: Scanner, keyword: string, entry: MtlEntry): void {
  const role = MAP_ROLES.get(keyword)
  if (role) entry.maps[role] = parseMap(scanner)
  else if (OTHER_MAP.test(keyword)) entry.otherMaps = [...(entry.otherMaps ?? []), keyword]
  else if (keyword === 'kd' || keyword === 'ke') {
    const [red, green = red, blue = green] = readNumbers(scanner)
    if (red !== undefined) entry.colours[keyword] = [red, green, blue]
  } else if (keyword === 'ns' || keyword === 'd' || keyword === 'tr' || keyword === 'pr' || keyword === 'pm') {
    entry.values[keyword] = readNumbers(scanner)[0]
  }
}

/**
 * Reads a statement's numbers. The rare forms that start with a word (spectral and CIE colours, and halos) give none.
 */
function readNumbers(scanner: Scanner): number[] {
  if (!scanner.hasWord() || /^(spectral|xyz|-halo)$/i.test(scanner.wordAt(scanner.at))) return []
  const numbers = []
  while (numbers.length < 3 && scanner.hasWord()) numbers.push(scanner.number())
  return numbers
}

function parseMap(scanner: Scanner): TextureMap | undefined {
  const map: TextureMap = { spellings: [], scale: [1, 1], offset: [0, 0] }
  let text = scanner.rest().toString('latin1')
  for (let option = MAP_OPTION.exec(text); option; option = MAP_OPTION.exec(text)) {
    const [u, v] = (option[2] ?? '').trim().replaceAll(',', '.').split(/\s+/).map(Number.parseFloat)
    const name = option[1]?.toLowerCase()
    if (name && Math.abs(u) + Math.abs(v ?? 0) > LARGEST_OPTION) scanner.fail(`"${option[0].trim()}" is out of range.`)
    if (name === 's') map.scale = [u, v ?? 1]
    if (name === 'o') map.offset = [u, v ?? 0]
    if (name === 'bm') map.bumpScale = u
    if (/^-clamp\s+on/i.test(option[0])) map.isClamped = true
    text = text.slice(option[0].length)
  }
  return text ? { ...map, spellings: spellingsOf(Buffer.from(text, 'latin1')) } : undefined
}
