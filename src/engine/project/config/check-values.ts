/** Holds a config to the schema, and says what is wrong in an artist's words. */
import type * as z from 'zod'
import type { Finding } from '../../../shared/config/finding'
import { type JsonObject, type KeyPath, valueAt, withValue } from '../../../shared/config/json'
import { type Config, configSchema } from '../../../shared/config/schema'
import { describeShape, shapeAt } from '../../../shared/config/shape'
import { STRICT_BLOCKS } from './check-keys'

export interface CheckedValues {
  config?: Config
  findings: Finding[]
}

export function checkValues(json: JsonObject): CheckedValues {
  // Compiling the schema would cost more than the one or two parses that a process makes.
  const result = configSchema.safeParse(json, { jitless: true })
  if (result.success) return { config: result.data, findings: [] }
  return { findings: result.error.issues.map((issue) => toFinding(issue, json)) }
}

/**
 * Validates a config for a studio's scripts, which judge their own blocks. A value that we cannot read there is only
 * left out of our typed copy.
 */
export function checkValuesLeniently(json: JsonObject): CheckedValues {
  const { config, findings } = checkValues(json)
  const foreign = findings.filter(({ path }) => path.length > 1 && STRICT_BLOCKS.includes(path[0]))
  if (foreign.length === 0) return { config, findings }
  const readable = foreign.reduce((rest, { path }) => withValue(rest, givenKey(json, path), undefined), json)
  const checked = checkValuesLeniently(readable)
  const fix = "The studio's scripts get it as written."
  const warnings = foreign.map((finding): Finding => ({ ...finding, severity: 'warning', fix }))
  return { config: checked.config, findings: [...warnings, ...checked.findings] }
}

/** The deepest object key on a path that the config really has. */
function givenKey(json: JsonObject, path: KeyPath): KeyPath {
  const isGiven = path.every((key) => typeof key === 'string') && valueAt(json, path) !== undefined
  return isGiven ? path : givenKey(json, path.slice(0, -1))
}

function toFinding(issue: z.core.$ZodIssue, json: JsonObject): Finding {
  const path = issue.path as KeyPath
  const value = valueAt(json, path)
  const shape = shapeAt(path)
  if (value === undefined && shape?.title) {
    return { severity: 'missing', path, message: `"${path.at(-1)}" is missing.`, fix: shape.description }
  }
  const wanted = boundOf(issue) ?? (shape && isTypeIssue(issue) ? describeShape(shape) : undefined)
  const given = JSON.stringify(value ?? null).slice(0, 60)
  const message = wanted ? `Must be ${wanted}, not ${given}.` : sentence(issue.message)
  const isQuoted = typeof value === 'string' && /^(-?[\d.]+|true|false)$/.test(value)
  return { severity: 'error', path, message, fix: isQuoted ? 'Leave out the quotes.' : undefined }
}

function isTypeIssue(issue: z.core.$ZodIssue): boolean {
  const isWrongLength = (issue.code === 'too_small' || issue.code === 'too_big') && issue.origin === 'array'
  return isWrongLength || ['invalid_type', 'invalid_value', 'invalid_union'].includes(issue.code)
}

function boundOf(issue: z.core.$ZodIssue): string | undefined {
  if (issue.code === 'too_small' && issue.origin === 'string') return 'filled in'
  if (issue.code === 'too_small' && issue.origin !== 'array') {
    return `${issue.inclusive ? 'at least' : 'over'} ${issue.minimum}`
  }
  if (issue.code === 'too_big' && issue.origin !== 'array') {
    return `${issue.inclusive ? 'at most' : 'under'} ${issue.maximum}`
  }
  return undefined
}

function sentence(text: string): string {
  return `${text[0].toUpperCase()}${text.slice(1).replace(/\.$/, '')}.`
}
