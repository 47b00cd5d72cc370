import type { VerifyMetrics } from '../../shared/game'
import type { Gate } from '../pipeline/step'
import { verifyOutfit } from '../tools/game/verify-outfit'

/** Captures the garment's set in motion, and blesses the frames or holds them against the baseline. */
export const check: Gate<VerifyMetrics> = verifyOutfit
