import { studioApi } from '../../shared/api/studio'
import { clientOf } from '../api/client'

export const studioClient = clientOf(studioApi)
