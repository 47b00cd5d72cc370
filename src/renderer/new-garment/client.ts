import { newGarmentApi } from '../../shared/api/new-garment'
import { clientOf } from '../api/client'

export const newGarmentClient = clientOf(newGarmentApi)
