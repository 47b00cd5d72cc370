import type { job } from '../../engine/services/jobs/drape-preview'
import { drapeCheckApi } from '../../shared/api/drape-check'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'

const previewWorker = hostWorker('drape-preview')

export default serve(drapeCheckApi, (host) => ({
  preview: async ({ configPath, ...settings }) =>
    previewWorker(host).call<typeof job>('drape-preview', { ...(await projectRef(host, configPath)), ...settings }),
}))
