import type { Region } from '../../../shared/config/parts'
import type { Vec3 } from '../../../shared/model'

/** Whether a point lies in a region. A band that is left out sets no limit on its axis. */
export function isInRegion(point: Vec3, { band_x, band_y, band_z }: Region): boolean {
  return [band_x, band_y, band_z].every((band, axis) => !band || (point[axis] >= band[0] && point[axis] <= band[1]))
}
