import type { Pose } from '../../../shared/model'

/** The poses that levels of detail and hidden skin must hold in. */
export interface ExportPoses {
  /** The frames of the clips. */
  frames: Pose[]
  /** The rest pose and the synthetic extremes. */
  held: Pose[]
  clips: string[]
}
