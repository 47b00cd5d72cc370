/** Warnings that fail no gate, but that a sign-off accepts only with a waiver. */

/** Each kind is waived under its own id, as a gate is: `--waive "textures=<reason>"`. */
export const CONCERN_TITLES = {
  textures: 'A texture is missing',
  left_out: 'Much of the source is left out',
  not_kept: 'Part of the source could not be kept',
  placement: 'The garment looks back to front',
  ignored_parts: 'A part ships unchecked',
  trimmed_body: 'The game must show the trimmed body',
  clips: 'A clip is in doubt',
} as const
export type ConcernId = keyof typeof CONCERN_TITLES

export interface Concern {
  id: ConcernId
  message: string
}
