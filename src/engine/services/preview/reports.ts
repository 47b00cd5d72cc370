import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { InputError, toProblem } from '../../../shared/errors'
import type { GateId, GateReport, StageId } from '../../../shared/reports'
import { STEPS } from '../../../shared/steps'
import { errorCode } from '../../io/files/file-error'
import { decodeText } from '../../io/files/text'

/** A studio's gates leave out what they have nothing to say about. */
const reportSchema = z.looseObject({
  pass: z.boolean(),
  metrics: z.record(z.string(), z.unknown()).catch({}),
  failures: z
    .array(
      z.looseObject({
        part: z.string().catch(''),
        detail: z.string().catch(''),
        frame: z.string().optional().catch(undefined),
      }),
    )
    .catch([]),
  warnings: z.array(z.string()).catch([]),
  artifacts: z.array(z.string()).catch([]),
})

/** The reports under `qc/`, in the order that their gates run. */
export async function latestReports(workDir: string): Promise<GateReport[]> {
  const gates = STEPS.filter(({ kind }) => kind === 'gate')
  return (await Promise.all(gates.map(({ id, stage }) => readReport(workDir, id as GateId, stage)))).flat()
}

async function readReport(workDir: string, gate: GateId, stage: StageId): Promise<GateReport[]> {
  const file = join(workDir, 'qc', `${gate}.json`)
  try {
    return [{ ...reportSchema.parse(JSON.parse(decodeText(await readFile(file)))), gate, checked_at_stage: stage }]
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return []
    const reason = error instanceof z.ZodError ? 'it has no verdict' : toProblem(error).message
    throw new InputError({ file, message: `The report cannot be read (${reason}).`, fix: 'Run the garment again.' })
  }
}
