/** What our plug-in and a studio's own bridge have in common. */
import { InputError } from '../../../shared/errors'
import type { BridgeStatus } from '../../../shared/md-bridge'
import type { StepContext } from '../../project/work/step-context'

type BridgeContext = Pick<StepContext, 'signal' | 'log' | 'progress' | 'trackProcess'>

export interface Bridge {
  ping(signal?: AbortSignal): Promise<BridgeStatus>
  /** Sends a script to Marvelous Designer, and never retries. Returns the error that the script ended with, if any. */
  run(scriptPath: string, timeoutS: number, context: BridgeContext): Promise<string | undefined>
}

/** The generated script's path within the work folder. */
export const SCRIPT_FILE = 'md_script.py'

/** A ping waits behind whatever Marvelous Designer is doing, so silence for this long means that it is busy. */
export const PING_MS = 3000

/** The longest time limit is a day, since a Node timer that is set for weeks fires at once. */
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

/** Returns a signal that aborts after `ms`, or when `other` does. */
export function deadlineOf(ms: number, other?: AbortSignal): { signal: AbortSignal; clear(): void } {
  const controller = new AbortController()
  const timer = setTimeout(() => controller.abort(), Math.min(ms, LONGEST_MS))
  return {
    signal: other ? AbortSignal.any([controller.signal, other]) : controller.signal,
    clear: () => clearTimeout(timer),
  }
}
