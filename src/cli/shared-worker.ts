import { EngineWorker } from '../worker/engine-worker'
import type { ServiceName } from '../worker/services'

/** Commands that do their work in the service of the same name. */
const WORKER_COMMANDS: ServiceName[] = ['run', 'gate', 'check']

let worker: EngineWorker | undefined

export function warmUp(command: string): void {
  const preload = WORKER_COMMANDS.find((name) => name === command)
  if (preload) worker = new EngineWorker({ preload })
}

/** Ends the process once its output is written, without waiting for V8 to finish optimising and tidy up. */
export function leaveEarly(command: string): void {
  if (WORKER_COMMANDS.some((name) => name === command))
    process.stderr.write('', () => process.stdout.write('', () => process.exit()))
}

/** The process's engine thread. */
export function sharedWorker(): EngineWorker {
  worker ??= new EngineWorker()
  return worker
}
