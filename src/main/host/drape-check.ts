import { drapeCheckApi } from '../../shared/api/drape-check'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'

const previewWorker = hostWorker('drapePreview')

export default serve(drapeCheckApi, (host) => ({
  preview: async ({ configPath, ...settings }) =>
    previewWorker(host)
      .service('drapePreview')
      .previewDrape({ ...(await projectRef(host, configPath)), ...settings }),
}))
