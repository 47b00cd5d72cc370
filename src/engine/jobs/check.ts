import { resolve } from 'node:path'
import { penetrationSchema } from '../../shared/config/penetration'
import { InputError } from '../../shared/errors'
import type { GateReport } from '../../shared/reports'
import { readSkinnedGarment } from '../formats/gltf/read-skinned'
import { loadBody } from '../pipeline/body-cache'
import type { Job } from '../pipeline/job'
import { RunVoice } from '../pipeline/run-voice'
import { checkPenetration } from '../sweep/penetration-report'

export interface CheckRequest {
  garmentPath: string
  bodyPath: string
  /** Keys of `expect.penetration`, with absolute packs. */
  limits: Record<string, unknown>
}

/** G5 on a garment that is already skinned. It writes nothing. */
export const job: Job<CheckRequest, GateReport> = async ({ garmentPath, bodyPath, limits }, { emit, signal }) => {
  const parsed = penetrationSchema.safeParse(limits)
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues
    throw new InputError({ place: path.join('.'), message: `${message}.`, fix: 'See garment check --help.' })
  }
  const voice = new RunVoice(emit)
  voice.step = 'g5'
  const { body } = await loadBody(resolve(bodyPath))
  const garment = await readSkinnedGarment(resolve(garmentPath), body, (note) => voice.log('warn', note))
  const progress = (done: number, total: number): void => voice.progress(done, total)
  return checkPenetration({ gate: 'g5', garment, body, limits: parsed.data, signal, log: voice.log, progress })
}
