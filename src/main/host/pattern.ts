import type { job } from '../../engine/jobs/pattern'
import { patternApi } from '../../shared/api/pattern'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'

const patternWorker = hostWorker('pattern')

export default serve(patternApi, (host) => ({
  preview: async ({ configPath, text }) =>
    patternWorker(host).call<typeof job>('pattern', { ...(await projectRef(host, configPath)), text }),
}))
