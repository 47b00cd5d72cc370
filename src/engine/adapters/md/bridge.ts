/** What our plug-in and a studio's own bridge have in common. */
import { InputError } from '../../../shared/errors'
import type { BridgeStatus } from '../../../shared/md-bridge'
import type { StepContext } from '../../project/work/step-context'

export type BridgeContext = Pick<StepContext, 'signal' | 'log' | 'progress' | 'trackProcess'>

export interface Bridge {
  ping(signal?: AbortSignal): Promise<BridgeStatus>
  /** Sends a script once, whatever happens. Gives the error that it ended with, if any. */
  run(scriptPath: string, timeoutS: number, context: BridgeContext): Promise<string | undefined>
}

/** Under the work folder. */
export const SCRIPT_FILE = 'md_script.py'

/** A ping waits behind whatever MD is doing, so silence for this long means busy. */
export const PING_MS = 3000

/** A day. A timer set for weeks would fire at once. */
export const LONGEST_MS = 86_400_000

export const BUSY = {
  state: 'busy',
  detail: 'Marvelous Designer is busy.',
  instruction: 'Let it finish, or close any dialog that it shows.',
} as const

export function timedOut(timeoutS: number): InputError {
  return new InputError({
    message: `Marvelous Designer did not finish within ${timeoutS} s. It may still be working; nothing was sent again.`,
    fix: 'Close any dialog that it shows, and run again once the bridge is ready.',
  })
}

/** A signal that fires after a time, or with another. */
export function deadlineOf(ms: number, other?: AbortSignal): { signal: AbortSignal; clear(): void } {
  const controller = new AbortController()
  const timer = setTimeout(() => controller.abort(), Math.min(ms, LONGEST_MS))
  return {
    signal: other ? AbortSignal.any([controller.signal, other]) : controller.signal,
    clear: () => clearTimeout(timer),
  }
}
