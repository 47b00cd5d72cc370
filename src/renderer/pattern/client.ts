import { patternApi } from '../../shared/api/pattern'
import { clientOf } from '../api/client'

export const patternClient = clientOf(patternApi)
