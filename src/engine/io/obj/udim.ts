/** UDIM spreads one material over several images, numbered from 1001 by their tile of UV space. glTF has no such thing. */
import type { Triangles } from './triangulate'

const FIRST_TILE = 1001
const TILES_ACROSS = 10
const EDGE_SLACK = 1e-3
const TILE_TOKEN = /<udim>|%\(udim\)d/i
const TILE_NUMBER = /(?<=[._-])1\d{3}(?=\.\w+$)/

/**
 * Says how a file name marks a UDIM tile. `token` is certain; `number` may be a fabric that happens to be called
 * `twill_1024.png`.
 */
export function tileMarkOf(name: string): 'token' | 'number' | undefined {
  if (TILE_TOKEN.test(name)) return 'token'
  return TILE_NUMBER.test(name) ? 'number' : undefined
}

export function nameOfTile(name: string, tile: number): string {
  return name.replace(TILE_TOKEN.test(name) ? TILE_TOKEN : TILE_NUMBER, String(tile))
}

export function cornerOfTile(tile: number): [number, number] {
  return [(tile - FIRST_TILE) % TILES_ACROSS, Math.floor((tile - FIRST_TILE) / TILES_ACROSS)]
}

/** The tile under each face's centre, negated when the face reaches out of it, as a repeating fabric's faces do. */
export function faceTiles({ cornerUvs }: Triangles, uvs: Float32Array): Int16Array {
  const tiles = new Int16Array(cornerUvs.length / 3)
  for (let face = 0; face < tiles.length; face++) {
    let tile = FIRST_TILE
    let sign = 1
    for (let axis = 0; axis < 2; axis++) {
      const a = uvs[cornerUvs[face * 3] * 2 + axis]
      const b = uvs[cornerUvs[face * 3 + 1] * 2 + axis]
      const c = uvs[cornerUvs[face * 3 + 2] * 2 + axis]
      const cell = Math.max(0, Math.min(Math.floor((a + b + c) / 3), axis ? 99 : TILES_ACROSS - 1))
      if (Math.min(a, b, c) < cell - EDGE_SLACK || Math.max(a, b, c) > cell + 1 + EDGE_SLACK) sign = -1
      tile += axis ? cell * TILES_ACROSS : cell
    }
    tiles[face] = sign * tile
  }
  return tiles
}
