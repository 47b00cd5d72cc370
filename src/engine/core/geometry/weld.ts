/** A grid cell is this many tolerances wide, so that most vertices need to look in only one or two cells. */
const CELL_TOLERANCES = 8
const SMALLEST_CELL = 1e-7
/** Keeps round coordinates, such as a mirror plane at 0, off the cells' borders. */
const GRID_SHIFT = 0.382

/**
 * Merges each vertex into the first kept vertex within `tolerance` of it. Kept vertices do not move and keep their
 * order; `remap` gives the new index of each old one.
 */
export function weldPositions(
  positions: Float32Array,
  tolerance: number,
): { positions: Float32Array; remap: Uint32Array } {
  const count = positions.length / 3
  const perUnit = 1 / Math.max(tolerance * CELL_TOLERANCES, SMALLEST_CELL)
  const reach = tolerance * perUnit
  const limit = tolerance * tolerance
  const shift = Math.clz32(count | 1)
  // Buckets and chains hold a kept vertex's index plus one, so that 0 is the end.
  const buckets = new Int32Array(2 ** (32 - shift))
  const chains = new Int32Array(count)
  const kept = new Float32Array(positions.length)
  const remap = new Uint32Array(count)
  let used = 0
  for (let vertex = 0; vertex < count; vertex++) {
    const x = positions[vertex * 3]
    const y = positions[vertex * 3 + 1]
    const z = positions[vertex * 3 + 2]
    const gridX = x * perUnit + GRID_SHIFT
    const gridY = y * perUnit + GRID_SHIFT
    const gridZ = z * perUnit + GRID_SHIFT
    const lowX = Math.floor(gridX - reach) | 0
    const lowY = Math.floor(gridY - reach) | 0
    const lowZ = Math.floor(gridZ - reach) | 0
    const straddled =
      ((Math.floor(gridX + reach) | 0) === lowX ? 0 : 1) |
      ((Math.floor(gridY + reach) | 0) === lowY ? 0 : 2) |
      ((Math.floor(gridZ + reach) | 0) === lowZ ? 0 : 4)
    let match = used
    // Visits each subset of the straddled axes, down to the empty one.
    for (let axes = straddled; ; axes = (axes - 1) & straddled) {
      const bucket = hashCell(lowX + (axes & 1), lowY + ((axes >> 1) & 1), lowZ + (axes >> 2)) >>> shift
      for (let other = buckets[bucket] - 1; other >= 0; other = chains[other] - 1) {
        const dx = kept[other * 3] - x
        const dy = kept[other * 3 + 1] - y
        const dz = kept[other * 3 + 2] - z
        if (other < match && dx * dx + dy * dy + dz * dz <= limit) match = other
      }
      if (axes === 0) break
    }
    remap[vertex] = match
    if (match < used) continue
    const home = hashCell(Math.floor(gridX) | 0, Math.floor(gridY) | 0, Math.floor(gridZ) | 0) >>> shift
    kept[used * 3] = x
    kept[used * 3 + 1] = y
    kept[used * 3 + 2] = z
    chains[used] = buckets[home]
    buckets[home] = ++used
  }
  return { positions: kept.slice(0, used * 3), remap }
}

function hashCell(x: number, y: number, z: number): number {
  const mixed = Math.imul(x, 0x8da6b343) ^ Math.imul(y, 0xd8163841) ^ Math.imul(z, 0xcb1ab31f)
  return Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1)
}
