import { EngineWorker } from '../engine/services/worker/engine-worker'

/** Commands that do their work in the job of the same name. */
const WORKER_COMMANDS = ['run', 'gate', 'check']

let worker: EngineWorker | undefined

export function warmUp(command: string): void {
  if (WORKER_COMMANDS.includes(command)) worker = new EngineWorker({ preload: command })
}

/** Ends the process once its output is written, without waiting for V8 to finish optimising and tidy up. */
export function leaveEarly(command: string): void {
  if (WORKER_COMMANDS.includes(command)) process.stderr.write('', () => process.stdout.write('', () => process.exit()))
}

/** The process's engine thread. */
export function sharedWorker(): EngineWorker {
  worker ??= new EngineWorker()
  return worker
}
