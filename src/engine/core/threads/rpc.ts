/** Typed calls between two threads. The engine's worker and its helper threads are both reached through this. */
import type { MessagePort, Worker } from 'node:worker_threads'
import { type BirpcReturn, createBirpc } from 'birpc'
import { InputError, toProblem } from '../../../shared/errors'

export type Connection<Remote extends object> = BirpcReturn<Remote, object>

/**
 * Serves `local` to the thread at the other end of `port`, and returns that thread's functions. Arguments and results
 * must be cloneable. Whatever a remote function throws arrives as an `InputError`.
 */
export function connect<Remote extends object>(port: MessagePort | Worker, local: object = {}): Connection<Remote> {
  return createBirpc<Remote, object>(local, {
    post: (message) => port.postMessage(message),
    on: (listener) => void port.on('message', listener),
    off: (listener) => void port.off('message', listener),
    // Cloning an error would drop its file, place and fix.
    serialize: (message) => (message.e ? { ...message, e: toProblem(message.e) } : message),
    deserialize: (message) => (message.e ? { ...message, e: new InputError(message.e) } : message),
    // A result that cannot be cloned fails its call, and leaves the thread running.
    onGeneralError: (_error, answeredFunction) => answeredFunction !== undefined,
    timeout: -1,
  })
}

/** Connects to a new thread, which does not keep the process alive. Its calls reject once it has stopped. */
export function connectToThread<Remote extends object>(
  thread: Worker,
  subject: string,
  local?: object,
): Connection<Remote> {
  const connection = connect<Remote>(thread, local)
  let cause = 'it exited'
  thread.on('error', (error) => {
    cause = error.message
  })
  thread.once('exit', () => connection.$close(new InputError({ message: `${subject} stopped: ${cause}.` })))
  thread.unref()
  return connection
}
