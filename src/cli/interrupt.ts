import { EXIT } from '../shared/events'

/** Returns a signal that aborts on Ctrl-C or a request to terminate. A second interrupt exits the process at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => (controller.signal.aborted ? process.exit(EXIT.cancelled) : controller.abort()))
  return controller.signal
}
