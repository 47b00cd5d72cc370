import { basename, dirname, parse } from 'node:path'
import type { Material } from '../../../shared/model'
import type { ReadHooks } from '../files/read-hooks'
import { type FoundFile, findSideFile } from '../trust/side-files'
import { mainMap, TextureLoader, toMaterial } from './mtl-material'
import { spellingsOf } from './names'
import { type MtlEntry, parseMtl, type TextureMap } from './parse-mtl'
import type { ObjData } from './parse-obj'
import type { Triangles } from './triangulate'
import { cornerOfTile, faceTiles, nameOfTile, tileMarkOf } from './udim'

export type UvPlacement = Pick<TextureMap, 'scale' | 'offset'>

export interface ObjMaterials {
  materials: Material[]
  /** For each material, what its texture options and its UDIM tile do to the file's UVs. */
  transforms: UvPlacement[]
  faceMaterials: Uint16Array
}

/** The OBJ's materials from its MTL files. A UDIM material becomes one material a tile, all with its name. */
export async function readMaterials(
  path: string,
  obj: ObjData,
  triangles: Triangles,
  hooks: ReadHooks,
): Promise<ObjMaterials> {
  const shelf = new TextureLoader(path, hooks)
  const { entries, faceMaterials } = splitTiles(readEntries(path, obj, hooks), triangles, obj.uvs, shelf)
  const materials = []
  for (const entry of entries) materials.push(await toMaterial(entry, shelf))
  return { materials, faceMaterials, transforms: entries.map((entry) => mainMap(entry) ?? NO_TRANSFORM) }
}

const NO_TRANSFORM: UvPlacement = { scale: [1, 1], offset: [0, 0] }

/** An entry for each of the OBJ's material names: an empty one where no MTL has it. */
function readEntries(path: string, obj: ObjData, hooks: ReadHooks): MtlEntry[] {
  const exact = new Map<string, MtlEntry>()
  const loose = new Map<string, MtlEntry>()
  const loosely = (name: string): string =>
    name
      .toLowerCase()
      .replace(/[\s_]+/g, ' ')
      .replaceAll('"', '')
  const libraries = findLibraries(path, obj, hooks)
  for (const library of libraries) {
    for (const entry of parseMtl(library)) {
      if (!exact.has(entry.name)) exact.set(entry.name, entry)
      if (!loose.has(loosely(entry.name))) loose.set(loosely(entry.name), entry)
    }
  }
  return obj.materials.map((name) => {
    const entry = exact.get(name) ?? loose.get(loosely(name))
    if (!entry && name && (libraries.size > 0 || obj.libraries.length === 0))
      hooks.note(`No MTL file defines the material "${name}", so it is plain grey.`, 'textures')
    return { library: path, colours: {}, values: {}, maps: {}, ...entry, name }
  })
}

function findLibraries(path: string, obj: ObjData, { dependOn, note }: ReadHooks): Set<string> {
  const find = (spellings: string[]): FoundFile | undefined =>
    findSideFile(spellings, { mesh: path, folders: [dirname(path)], dependOn, isHarmless: true })
  const findNamesake = (): FoundFile | undefined => find([`${parse(path).name}.mtl`]) ?? find([`${basename(path)}.mtl`])
  const libraries = new Set<string>()
  for (const written of obj.libraries) {
    const spellings = spellingsOf(written)
    // One statement may name a file with spaces in its name, or several files.
    const whole = find(spellings)
    const several = whole ? [whole] : spellings[0].split(/(?<=\.mtl)\s+/i).flatMap((name) => find([name]) ?? [])
    const namesake = several.length ? undefined : findNamesake()
    for (const file of namesake ? [{ ...namesake, asWritten: false }] : several) {
      libraries.add(file.path)
      if (!file.asWritten) note(`The material file "${spellings[0]}" was found as ${file.path}.`)
    }
    if (!several.length && !namesake) {
      note(
        `The material file "${spellings[0]}" was not found, so the cloth is grey. Copy it beside ${basename(path)}.`,
        'textures',
      )
    }
  }
  const unnamed = !obj.libraries.length && obj.materials.some(Boolean) ? findNamesake() : undefined
  return unnamed ? new Set([unnamed.path]) : libraries
}

function splitTiles(
  entries: MtlEntry[],
  triangles: Triangles,
  uvs: Float32Array,
  shelf: TextureLoader,
): { entries: MtlEntry[]; faceMaterials: Uint16Array } {
  if (!entries.some((entry) => tileMarkOf(mainMap(entry)?.spellings[0] ?? ''))) {
    return { entries, faceMaterials: triangles.faceMaterials }
  }
  const tiles = faceTiles(triangles, uvs)
  const usedTiles = entries.map(() => new Set<number>())
  for (let face = 0; face < tiles.length; face++) usedTiles[triangles.faceMaterials[face]].add(tiles[face])

  const split: MtlEntry[] = []
  const numbers = entries.map((entry, material) => {
    if (!isTiled(entry, [...usedTiles[material]], shelf)) return split.push(entry) - 1
    const used = new Set([...usedTiles[material]].map(Math.abs))
    shelf.hooks.note(`The material "${entry.name}" uses UDIM tiles, so each tile became a material of its own.`)
    return new Map([...used].map((tile) => [tile, split.push(entryForTile(entry, tile)) - 1]))
  })
  const faceMaterials = triangles.faceMaterials.map((material, face) => {
    const number = numbers[material]
    return typeof number === 'number' ? number : (number.get(Math.abs(tiles[face])) ?? 0)
  })
  return { entries: split, faceMaterials }
}

/**
 * Whether a material is UDIM. A number in its image's name counts only if each face stays within its tile and another
 * tile's image exists.
 */
function isTiled(entry: MtlEntry, tiles: number[], shelf: TextureLoader): boolean {
  const spellings = mainMap(entry)?.spellings ?? ['']
  const mark = tileMarkOf(spellings[0])
  if (mark !== 'number') return mark === 'token'
  const hasOwnImage = (tile: number): boolean => {
    const names = spellings.map((name) => nameOfTile(name, tile))
    return names[0] !== spellings[0] && shelf.find(names, entry) !== undefined
  }
  return tiles.every((tile) => tile > 0) && tiles.some(hasOwnImage)
}

function entryForTile(entry: MtlEntry, tile: number): MtlEntry {
  const [u, v] = cornerOfTile(tile)
  const maps = Object.entries(entry.maps).map(([role, map]) => [
    role,
    map && { ...map, spellings: map.spellings.map((name) => nameOfTile(name, tile)), scale: [1, 1], offset: [-u, -v] },
  ])
  return { ...entry, maps: Object.fromEntries(maps) }
}
