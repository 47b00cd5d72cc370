import { ALL_CLIPS } from '../../../shared/config/fields'
import { type Json, type JsonObject, valueAt, withValue } from '../../../shared/config/json'
import { QC_MODES, QC_PROFILES } from '../../../shared/config/qc'

const GATE_CLIPS = ['expect', 'penetration', 'clips']
const HIDE_CLIPS = ['export', 'hide_clips']

/**
 * Adds every clip that the gate may sweep in either QC mode to `export.hide_clips`. It reads them from `authored`,
 * which no profile has touched, so that the mode cannot change what is exported.
 */
export function withHidingClips(config: JsonObject, authored: JsonObject): JsonObject {
  if (valueAt(config, ['export', 'hide_body']) !== true) return config
  const lists = [
    valueAt(authored, HIDE_CLIPS),
    valueAt(authored, GATE_CLIPS),
    ...QC_MODES.map(
      (mode) => valueAt(authored, ['qc', mode, ...GATE_CLIPS]) ?? QC_PROFILES['expect.penetration.clips'][mode],
    ),
  ]
  return withValue(config, HIDE_CLIPS, [
    ...new Set(lists.flatMap<Json>((list) => (Array.isArray(list) || list === ALL_CLIPS ? list : []))),
  ])
}
