import { askBeforeScripts, isTrusted, setTrusted } from '../../engine/adapters/studio/trust'
import { backendFor } from '../../engine/pipeline/plan/backend'
import { resolveConfig } from '../../engine/project/config/resolve'
import { comparisonRun } from '../../engine/services/compare/compare-run'
import { studioApi } from '../../shared/api/studio'
import { InputError } from '../../shared/errors'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { runQueueOf, runWorker } from './runs/queue'
import { consentOf } from './studio/consent'

// This runs when the module is imported, so that it also holds for a worker that another area starts first.
askBeforeScripts()

export default serve(studioApi, (host) => ({
  async engine({ configPath }) {
    const resolution = await resolveConfig(await projectRef(host, configPath))
    return { isStudio: backendFor(resolution).runsScripts, isTrusted: await isTrusted(resolution.workspace) }
  },
  answer: ({ isAllowed }) => consentOf(host).open?.answer(isAllowed),
  question: () => consentOf(host).open?.question,
  revokeTrust: () => setTrusted(host.workspace, false),
  async compare({ configPath }) {
    const request = await comparisonRun(await projectRef(host, configPath))
    const [summary] = await runQueueOf(host).add([request])
    if (!summary || summary.status === 'cancelled') return undefined
    if (summary.problem) throw new InputError(summary.problem)
    return runWorker(host).service('compare').compareEngines(request)
  },
}))
