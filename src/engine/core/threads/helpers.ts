/** The threads that help this one. They start when work is about to be worth sharing, and end when left idle. */
import { Worker } from 'node:worker_threads'
import { builtPath } from '../../package-paths'
import { connectToThread } from './rpc'
import type { HelperApi } from './task'

const IDLE_MS = 30_000

const running = new Map<Worker, HelperApi>()
let allowed = 0
let borrowers = 0
let idle: NodeJS.Timeout | undefined

/**
 * Sets how many helper threads may start. The worker's host sets it for each job; elsewhere it is 0, and work stays on
 * one thread.
 */
export function allowHelpers(count: number): void {
  allowed = count
}

/** Starts the helper threads without waiting for them. Each takes about 50 ms to start. */
export function startHelpers(): void {
  while (running.size < allowed) {
    const thread = new Worker(builtPath('main', 'helper.js'))
    thread.once('exit', () => running.delete(thread))
    running.set(thread, connectToThread<HelperApi>(thread, 'A helper thread'))
  }
  restartIdleClock()
}

/** The helpers that have been started, which stay until `giveBack` is called. */
export function borrowHelpers(): { helpers: HelperApi[]; giveBack(): void } {
  borrowers++
  const giveBack = (): void => {
    borrowers--
    restartIdleClock()
  }
  return { helpers: [...running.values()].slice(0, allowed), giveBack }
}

function restartIdleClock(): void {
  clearTimeout(idle)
  idle = setTimeout(() => {
    if (borrowers > 0) return
    for (const thread of running.keys()) void thread.terminate()
    running.clear()
  }, IDLE_MS).unref()
}
