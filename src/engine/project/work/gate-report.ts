/** The one reader of gate reports that a studio's or the game's script may have written. */
import * as z from 'zod'
import type { GateFailure } from '../../../shared/reports'
import { readScriptJson } from '../../io/process/script-json'

const asText = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''))
const text = z.unknown().transform(asText)
const orAbsent = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined)
const point = orAbsent(z.tuple([z.number(), z.number(), z.number()]))
const word = orAbsent(z.string())

/**
 * The form of a script's report. Scripts may leave keys out and add their own, but the keys that we know must have our
 * form.
 */
const reportSchema = z.looseObject({
  gate: word,
  pass: z.boolean(),
  metrics: z.record(z.string(), z.unknown()).catch({}),
  failures: z
    .array(
      z.union([
        z.looseObject({
          ...{ part: text.nullish(), detail: text.nullish(), frame: text.nullish() },
          ...{ at: point, outward: point, rule: word, picture: word, bones: orAbsent(z.array(z.string())) },
        }),
        text,
      ]),
    )
    .catch([]),
  warnings: z.array(text).catch([]),
})

export interface ReadReport {
  gate?: string
  pass: boolean
  metrics: Record<string, unknown>
  failures: GateFailure[]
  warnings: string[]
  /** The artifacts as the script wrote them. `listedArtifacts` gives their paths. */
  artifacts?: unknown
}

/**
 * Reads a report, or returns undefined if the file is missing, cut short or has no verdict. A failure that names no
 * part is given `part`.
 */
export function readGateReport(path: string, part = ''): ReadReport | undefined {
  const report = readScriptJson(path, reportSchema)
  if (!report) return undefined
  const failures = report.failures.map((failure): GateFailure => {
    if (typeof failure === 'string') return { part, detail: failure }
    const detail = failure.detail ?? JSON.stringify(failure)
    return { ...failure, part: failure.part ?? part, detail, frame: failure.frame ?? undefined }
  })
  return { ...report, failures }
}

export function listedArtifacts({ artifacts }: ReadReport): string[] {
  return z.array(z.string()).catch([]).parse(artifacts)
}
