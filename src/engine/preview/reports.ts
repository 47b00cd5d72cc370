import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { InputError, toProblem } from '../../shared/errors'
import { GATES, type GateId, type GateReport } from '../../shared/reports'
import { errorCode } from '../files/file-error'
import { decodeText } from '../files/text'

/** A studio's gates leave out what they have nothing to say about. */
const reportSchema = z.looseObject({
  pass: z.boolean(),
  metrics: z.record(z.string(), z.unknown()).catch({}),
  failures: z
    .array(z.looseObject({ part: z.string().catch(''), detail: z.string().catch(''), frame: z.string().optional().catch(undefined) }))
    .catch([]),
  artifacts: z.array(z.string()).catch([]),
})

/** The reports under `qc/`, in the order that their gates run. */
export async function latestReports(workDir: string): Promise<GateReport[]> {
  return (await Promise.all(GATES.map((gate) => readReport(workDir, gate)))).flat()
}

async function readReport(workDir: string, gate: GateId): Promise<GateReport[]> {
  const file = join(workDir, 'qc', `${gate}.json`)
  try {
    return [{ ...reportSchema.parse(JSON.parse(decodeText(await readFile(file)))), gate } as GateReport]
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return []
    const reason = error instanceof z.ZodError ? 'it has no verdict' : toProblem(error).message
    throw new InputError({ file, message: `The report cannot be read (${reason}).`, fix: 'Run the garment again.' })
  }
}
