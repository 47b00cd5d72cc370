import fc from 'fast-check'

export const KILL_ROUNDS = Number(process.env.GARMENT_KILL_ROUNDS ?? 3)
export const KILL_SEED = Number(process.env.GARMENT_KILL_SEED ?? 1)
export const KILL_TIMEOUT_MS = 120_000 + KILL_ROUNDS * 20_000

/** When to kill a process, for each round. */
export function killMoments(moments) {
  return fc.sample(fc.noBias(moments), { seed: KILL_SEED, numRuns: KILL_ROUNDS })
}
