import { join } from 'node:path'
import { keepAlive, takeLock, unlock } from '../../io/files/lock'
import type { ProcessContext } from '../../io/process/run-process'
import type { Subject } from './project'

/** The wait for the game has no limit. Every tool has its own, so the wait ends however many garments are ahead. */
const PATIENCE_MS = Infinity

/** The folder in which a workspace keeps its lock on the game and its sets' last captures. */
export function gameWorkFolder({ workspace }: Subject): string {
  return join(workspace, 'work', '.game')
}

/** Garments that run side by side take turns: they share one import cache, one test bed and a set's folders. */
export async function withGameToItself<T>(context: Subject & ProcessContext, work: () => Promise<T>): Promise<T> {
  const ticket = await takeLock(join(gameWorkFolder(context), 'lock'), {
    signal: context.signal,
    patienceMs: PATIENCE_MS,
    onWait: () => context.log?.('info', 'Waiting for another garment to finish with the game.'),
  })
  const stopHeartbeat = keepAlive(ticket)
  try {
    return await work()
  } finally {
    stopHeartbeat()
    unlock(ticket)
  }
}
