/** The metrics of the likeness gate. */
export type LikenessMetrics = {
  /** Factors of length, from 1 up, between the source and the fitted cloth: over all of it, and in its worst patch. */
  mean_bend: number
  worst_bend: number
  pieces: number
  lost_pieces: number
  floating_pieces: number
  /** From 0 to 1, between shaded pictures of the dense and the reduced mesh. */
  picture_difference: number
  limits: { max_bend: number; max_lost_pieces: number; max_floating_pieces: number; max_picture_difference: number }
}
