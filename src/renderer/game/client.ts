import { gameApi } from '../../shared/api/game'
import { clientOf } from '../api/client'

export const gameClient = clientOf(gameApi)
