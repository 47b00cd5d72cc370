import type { Vec3 } from '../../../shared/model'

/** A config's `align` block, with its defaults filled in. */
export interface Alignment {
  scale_z: number
  scale_xy?: number
  up: 'y' | 'z'
  rotate_z_deg: number
  offset: Vec3
}

/** Takes source positions to the body's space: stands them up, scales, turns, then moves them. */
export function alignPositions(positions: Float32Array, alignment: Alignment): Float32Array {
  const { scale_z, scale_xy = scale_z, offset } = alignment
  const angle = (alignment.rotate_z_deg * Math.PI) / 180
  const cosine = Math.cos(angle) * scale_xy
  const sine = Math.sin(angle) * scale_xy
  // Readers turn every file as if Y were up in it, and that is undone for a file with Z up.
  const wasZUp = alignment.up === 'z'
  const aligned = new Float32Array(positions.length)
  for (let i = 0; i < positions.length; i += 3) {
    const x = positions[i]
    const y = wasZUp ? positions[i + 2] : positions[i + 1]
    const z = wasZUp ? -positions[i + 1] : positions[i + 2]
    aligned[i] = x * cosine - y * sine + offset[0]
    aligned[i + 1] = x * sine + y * cosine + offset[1]
    aligned[i + 2] = z * scale_z + offset[2]
  }
  return aligned
}

/** Takes a point in the body's space back to the source's. */
export function unalignPoint(point: Vec3, alignment: Alignment): Vec3 {
  const { scale_z, scale_xy = scale_z, offset } = alignment
  const angle = (alignment.rotate_z_deg * Math.PI) / 180
  const [dx, dy, dz] = point.map((value, axis) => value - offset[axis])
  const x = (dx * Math.cos(angle) + dy * Math.sin(angle)) / scale_xy
  const y = (dy * Math.cos(angle) - dx * Math.sin(angle)) / scale_xy
  return alignment.up === 'z' ? [x, -dz / scale_z, y] : [x, y, dz / scale_z]
}

/** The same alignment, turned half way round the body's vertical axis. */
export function turnedRound(alignment: Alignment): Alignment {
  const [x, y, z] = alignment.offset
  return { ...alignment, rotate_z_deg: (alignment.rotate_z_deg + 180) % 360, offset: [0 - x, 0 - y, z] }
}

/** An `align` block as a user would type it, without the keys that are at their defaults. */
export function alignBlock({ scale_z, scale_xy, up, rotate_z_deg, offset }: Alignment): Partial<Alignment> {
  return {
    scale_z,
    ...(scale_xy !== undefined && { scale_xy }),
    ...(up === 'z' && { up }),
    ...(rotate_z_deg !== 0 && { rotate_z_deg }),
    ...(offset.some(Boolean) && { offset }),
  }
}

export function alignText(alignment: Alignment): string {
  return `"align": ${JSON.stringify(alignBlock(alignment)).replace(/[:,]/g, '$& ')}`
}
