import type { Errands, job } from '../../../engine/services/jobs/desk'
import { EngineWorker } from '../../../engine/services/worker/engine-worker'
import { type Host, perHost } from './host'

/** A thread that starts on first use and ends with the app. `preload` names the job that it will mostly do. */
export function hostWorker(preload: string): (host: Host) => EngineWorker {
  return perHost((host) => {
    const worker = new EngineWorker({ preload })
    host.onClose(() => worker.close())
    return worker
  })
}

const deskWorker = hostWorker('desk')

/** Has one of `engine/jobs/desk.ts`'s errands done, on a thread that no run holds up. */
export function askDesk<Name extends keyof Errands>(
  host: Host,
  name: Name,
  ...args: Parameters<Errands[Name]>
): Promise<Awaited<ReturnType<Errands[Name]>>> {
  return deskWorker(host).call<typeof job>('desk', { name, args }) as Promise<Awaited<ReturnType<Errands[Name]>>>
}
