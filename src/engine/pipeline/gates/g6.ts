import type { VerifyMetrics } from '../../../shared/game'
import { verifyOutfit } from '../../adapters/godot/verify-outfit'
import type { Gate } from '../../project/work/step-context'

/** Captures the garment's set in motion, and blesses the frames or holds them against the baseline. */
export const check: Gate<VerifyMetrics> = verifyOutfit
