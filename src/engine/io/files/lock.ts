/**
 * A lock on a folder that a killed process cannot leave held.
 *
 * Each contender puts a ticket in the folder and holds the lock if it then finds no other live ticket. A dead
 * ticket is removed by its own unique name, so two contenders can never both take over.
 */
import { mkdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { InputError } from '../../../shared/errors'
import { namesIn } from './atomic'
import { errorCode, writeError } from './file-error'

const HEARTBEAT_MS = 5_000
/**
 * A ticket that has not been touched for this long is dead: its owner was on another machine, or its process id has
 * been reused.
 */
const SILENCE_MS = 60_000
const TICKET = /^(\d+)\.\w+@(.*)$/

export interface LockOptions {
  signal?: AbortSignal
  /** Called once, if the lock is held, with a description of its holder. */
  onWait?(holder: string): void
  patienceMs?: number
}

/** Waits for the lock, and returns the ticket's path. Keep it alive with `keepAlive`; remove it to unlock. */
export async function takeLock(
  folder: string,
  { signal, onWait, patienceMs = SILENCE_MS + HEARTBEAT_MS }: LockOptions,
): Promise<string> {
  const own = `${process.pid}.${Math.random().toString(36).slice(2)}@${hostname()}`
  const ticket = join(folder, own)
  const deadline = Date.now() + patienceMs
  for (let attempt = 0; ; attempt++) {
    try {
      mkdirSync(folder, { recursive: true })
      writeFileSync(ticket, '')
    } catch (error) {
      throw writeError(error, folder)
    }
    const holder = lockHolder(folder, own)
    if (!holder) {
      for (const name of namesIn(folder)) if (name !== own && !isLive(folder, name)) unlock(join(folder, name))
      return ticket
    }
    unlock(ticket)
    if (Date.now() >= deadline)
      throw new InputError({
        file: folder,
        message: `Another run of this garment is under way (${holder}).`,
        fix: 'Let it finish or cancel it, then try again.',
      })
    if (attempt === 0) onWait?.(holder)
    await sleep(20 + Math.random() * 80, undefined, { signal })
  }
}

export function unlock(ticket: string): void {
  rmSync(ticket, { force: true, maxRetries: 3 })
}

/** Shows other machines that the ticket's owner lives, until the returned function is called. */
export function keepAlive(ticket: string): () => void {
  const timer = setInterval(() => utimes(ticket, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref()
  return () => clearInterval(timer)
}

/** Describes who holds the lock, if anyone does. */
export function lockHolder(folder: string, except?: string): string | undefined {
  return namesIn(folder)
    .find((name) => name !== except && isLive(folder, name))
    ?.replace(TICKET, 'process $1 on $2')
}

function isLive(folder: string, name: string): boolean {
  const [, pid, host] = TICKET.exec(name) ?? []
  const touchedMs = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (!pid || Date.now() - touchedMs > SILENCE_MS) return false
  return host !== hostname() || processExists(Number(pid))
}

export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}
