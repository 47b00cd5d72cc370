import { EngineWorker, type RemoteService } from '../../../worker/engine-worker'
import type { ServiceName } from '../../../worker/services'
import { type Host, perHost } from './host'

/** A thread that starts on first use and ends with the app. `preload` names the service that it will mostly run. */
export function hostWorker(preload: ServiceName): (host: Host) => EngineWorker {
  return perHost((host) => {
    const worker = new EngineWorker({ preload })
    host.onClose(() => worker.close())
    return worker
  })
}

const recordsWorker = hostWorker('records')

/** Status, history and sign-off, on a thread that no run holds up. */
export const records = (host: Host): RemoteService<'records'> => recordsWorker(host).service('records')
