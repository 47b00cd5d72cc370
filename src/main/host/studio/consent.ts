import { isTrusted, setTrusted } from '../../../engine/adapters/studio/trust'
import { resolveConfig } from '../../../engine/project/config/resolve'
import { type ScriptQuestion, studioApi } from '../../../shared/api/studio'
import type { RunRequest } from '../../../shared/events'
import { type Host, perHost } from '../core/host'

/** Asks for consent, once for each folder, before a run starts any script from the user's folders. */
class Consent {
  open?: { question: ScriptQuestion; answer(isAllowed: boolean): void }

  constructor(private readonly host: Host) {}

  /** Whether the run may start its scripts. A config that cannot be read is allowed, and left for its run to report. */
  async allows(request: RunRequest, signal: AbortSignal): Promise<boolean> {
    const question = await questionFor(request).catch(() => undefined)
    if (!question || signal.aborted) return true
    const isAllowed = await new Promise<boolean>((answer) => {
      this.open = { question, answer }
      signal.addEventListener('abort', () => answer(false), { once: true })
      this.host.send(studioApi, 'question', question)
    })
    this.open = undefined
    this.host.send(studioApi, 'question', null)
    // If this cannot be stored, the engine refuses the run and says so.
    if (isAllowed) await setTrusted(question.folder, true).catch(console.warn)
    return isAllowed
  }
}

async function questionFor(request: RunRequest): Promise<ScriptQuestion | undefined> {
  const resolution = await resolveConfig(request)
  const { planSteps, STEP_TABLE, stageRange } = await import('../../../engine/pipeline/plan/plan')
  const scripts = planSteps(resolution, stageRange(resolution, request), STEP_TABLE)
    .filter(({ state }) => state === 'pending')
    .flatMap(({ id }) => STEP_TABLE[id]?.scripts?.(resolution) ?? [])
  if (scripts.length === 0 || (await isTrusted(resolution.workspace))) return undefined
  return { folder: resolution.workspace, scripts: [...new Set(scripts)] }
}

export const consentOf = perHost((host) => new Consent(host))
