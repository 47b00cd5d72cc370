/** Lays a QC profile over a config: the built-in profile, then the config's `qc.<mode>`, then the command line. */
import type { Finding } from '../../../shared/config/finding'
import {
  isObject,
  type Json,
  type JsonObject,
  type KeyPath,
  sameJson,
  valueAt,
  withValue,
} from '../../../shared/config/json'
import { isNoteKey } from '../../../shared/config/jsonc'
import {
  PROFILE_KEYS,
  type ProfileKey,
  pinnedKey,
  QC_MODES,
  QC_PROFILES,
  type QcMode,
  type QcModeRecord,
  shortPin,
} from '../../../shared/config/qc'
import { didYouMean } from '../../core/names/nearest'

export interface QcRequest {
  qc?: QcMode
  /** True for `--gate-stop`, false for `--no-gate-stop`. */
  gateStop?: boolean
}

interface ProfiledConfig {
  config: JsonObject
  record: QcModeRecord
  findings: Finding[]
}

const PACKS = 'expect.penetration.anim_pack'

export function applyQcMode(
  authored: JsonObject,
  request: QcRequest,
  findPacks: (names: string[]) => string[],
): ProfiledConfig {
  const { mode, source } = chooseMode(authored, request.qc)
  const { pins, findings } = readPins(authored)
  const dropped = [...droppedKeys(valueAt(authored, ['qc', mode]), [])].map((path) => droppedWarning(mode, path))
  const notes = dropped.map(({ message }) => message)
  const applied: JsonObject = {}
  let config = authored

  for (const key of PROFILE_KEYS) {
    const path = key.split('.')
    // G3 and G5 run only if this block exists, so a profile must not create it.
    const isDisarmed = path[0] === 'expect' && !isObject(valueAt(authored, ['expect', 'penetration']))
    if (key === 'gate_stop' || isDisarmed || pins.includes(key)) continue
    let value = valueAt(authored, ['qc', mode, ...path]) ?? undefined
    if (value === undefined && key === PACKS) {
      const names = QC_PROFILES[PACKS][mode]
      const found = findPacks(names)
      if (found.length < names.length) notes.push(missingPacksNote(names, found, mode))
      if (found.length === 0) continue
      value = found
    }
    applied[key] = value ?? structuredClone(QC_PROFILES[key][mode])
    config = withValue(config, path, applied[key])
  }

  const stop = chooseGateStop(authored, mode, pins, request.gateStop)
  if ('gate_stop' in config) config = { ...config, gate_stop: stop.gate_stop }
  return {
    config,
    record: { mode, source, ...stop, applied, pinned: pins, notes },
    findings: [...findings, ...overriddenByPins(authored, pins), ...dropped],
  }
}

function chooseMode(config: JsonObject, asked?: QcMode): Pick<QcModeRecord, 'mode' | 'source'> {
  if (asked) return { mode: asked, source: '--qc' }
  const preferred = QC_MODES.find((mode) => mode === valueAt(config, ['qc', 'default_mode']))
  return preferred ? { mode: preferred, source: 'config qc.default_mode' } : { mode: 'light', source: 'default' }
}

function chooseGateStop(
  config: JsonObject,
  mode: QcMode,
  pins: ProfileKey[],
  flag?: boolean,
): Pick<QcModeRecord, 'gate_stop' | 'gate_stop_source'> {
  const choices: [Json | undefined, string][] = [
    [flag, flag ? '--gate-stop' : '--no-gate-stop'],
    [pins.includes('gate_stop') ? config.gate_stop : undefined, 'config gate_stop'],
    [valueAt(config, ['qc', mode, 'gate_stop']), `config qc.${mode}`],
  ]
  const [value, source] = choices.find(([choice]) => typeof choice === 'boolean') ?? []
  return { gate_stop: Boolean(value ?? QC_PROFILES.gate_stop[mode]), gate_stop_source: source ?? 'profile' }
}

function readPins(config: JsonObject): { pins: ProfileKey[]; findings: Finding[] } {
  const listed = valueAt(config, ['qc', 'pin'])
  const pins = new Set<ProfileKey>()
  const findings: Finding[] = []
  for (const [index, pin] of (Array.isArray(listed) ? listed.map(String) : []).entries()) {
    const key = pinnedKey(pin)
    if (key) pins.add(key)
    else {
      const message = `"${pin}" is not a key that QC modes set, so pinning it does nothing.`
      const known = PROFILE_KEYS.map(shortPin)
      findings.push({ severity: 'warning', path: ['qc', 'pin', index], message, fix: didYouMean(pin, known) })
    }
  }
  return { pins: [...pins], findings }
}

/**
 * Notes the profile values that pins override. Both modes are covered, so that a light run shows what a deep one would
 * leave out.
 */
function overriddenByPins(config: JsonObject, pins: ProfileKey[]): Finding[] {
  return pins.flatMap((key) =>
    QC_MODES.flatMap((mode): Finding[] => {
      const path = key.split('.')
      const [own, profile] = [valueAt(config, path) ?? undefined, valueAt(config, ['qc', mode, ...path]) ?? undefined]
      const isOverridden =
        profile !== undefined && !sameJson(own, profile) && (key !== 'gate_stop' || own !== undefined)
      if (!isOverridden) return []
      const message = `qc.pin holds ${key} at ${own === undefined ? 'its default' : JSON.stringify(own)}, so this value is not used in ${mode} QC.`
      const fix = `Take "${shortPin(key)}" out of qc.pin, or remove this key.`
      return [{ severity: 'warning', path: ['qc', mode, ...path], message, fix }]
    }),
  )
}

function* droppedKeys(block: Json | undefined, parent: KeyPath): Generator<KeyPath> {
  if (!isObject(block)) return
  for (const [name, value] of Object.entries(block)) {
    const path = [...parent, name]
    const isAllowed = !name.includes('.') && PROFILE_KEYS.some((key) => key === path.join('.'))
    if (isAllowed || isNoteKey(name) || value === null) continue
    if (isObject(value)) yield* droppedKeys(value, path)
    else yield path
  }
}

function droppedWarning(mode: QcMode, path: KeyPath): Finding {
  return {
    severity: 'warning',
    path: ['qc', mode, ...path],
    message: `A QC profile may not set ${path.join('.')}, so it is dropped from qc.${mode}.`,
    fix: 'A mode changes only how hard the gates look; set limits under "expect".',
  }
}

function missingPacksNote(names: string[], found: string[], mode: QcMode): string {
  const missing = names.filter((name) => !found.some((path) => path.endsWith(name))).join(' or ')
  const outcome = found.length === 0 ? "keeps the config's anim_pack" : 'goes without it'
  return `No ${missing} in the game or in anim/, so ${mode} QC ${outcome}.`
}
