import type { Image } from '../../core/image/image'

/** A picture of a drape on its avatar, from the front. */
export interface Snapshot {
  path: string
  image: Image
  /** The height of the avatar in the picture. */
  heightM: number
}
