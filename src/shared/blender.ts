/** Hand edits in Blender, as the CLI and the app both speak of them. */

export const EDITABLE_STAGES = ['fit', 'skin'] as const
export type EditableStage = (typeof EDITABLE_STAGES)[number]

export const EDIT_CHOICES = ['keep', 'discard'] as const
export type EditChoice = (typeof EDIT_CHOICES)[number]

/** The `place` of the problem with which a run asks what to do about edits whose inputs have changed. */
export const HAND_EDITS_PLACE = 'hand edits'

export interface CheckpointState {
  stage: EditableStage
  /** Absent until the stage has been opened in Blender, or a studio's script has written it. */
  path?: string
  /** `asking`: the edits' inputs have changed, and runs stop until the artist has chosen. */
  edits: 'none' | 'in-use' | 'asking'
}
