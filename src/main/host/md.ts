import { mdApi } from '../../shared/api/md'
import type { BridgeStatus } from '../../shared/md-bridge'
import { serve } from './core/host'

/** The pause between pings. A studio's ping starts Python, so it is sent less often. */
const PAUSE_MS = { plugin: 2000, studio: 10_000 }

const NOT_ASKED: BridgeStatus = {
  state: 'unknown',
  via: 'studio',
  detail: "This repo's tools/md_bridge.py is not asked until you allow the folder's scripts.",
  instruction: 'Run a garment that drapes in Marvelous Designer, and you will be asked.',
}

async function statusIn(workspace: string | undefined, signal: AbortSignal): Promise<BridgeStatus> {
  const { studioBridgeTool } = await import('../../engine/adapters/md/studio-tools')
  const { isTrusted } = await import('../../engine/adapters/studio/trust')
  if (workspace && studioBridgeTool(workspace) && !(await isTrusted(workspace).catch(() => false))) return NOT_ASKED
  return (await import('../../engine/adapters/md/choose-bridge')).bridgeStatus(workspace, signal)
}

export default serve(mdApi, (host) => {
  let timer: NodeJS.Timeout | undefined
  let asking: { answer: Promise<BridgeStatus>; stop: AbortController } | undefined
  let shown = ''

  /** Pings the bridge. Callers that arrive during a ping share its answer. */
  function ping(): Promise<BridgeStatus> {
    if (asking) return asking.answer
    clearTimeout(timer)
    const stop = new AbortController()
    const answer = statusIn(host.openFolder, stop.signal).then((status) => {
      if (stop.signal.aborted) return asking?.answer ?? status
      asking = undefined
      if (JSON.stringify(status) !== shown) host.send(mdApi, 'status', status)
      shown = JSON.stringify(status)
      timer = setTimeout(ping, PAUSE_MS[status.via]).unref()
      return status
    })
    asking = { answer, stop }
    return answer
  }

  function stopPinging(): Promise<unknown> | undefined {
    clearTimeout(timer)
    const last = asking
    asking = undefined
    last?.stop.abort()
    return last?.answer
  }

  function pingAfresh(): void {
    void stopPinging()
    void ping()
  }

  host.on('ready', () => void ping())
  host.on('workspace', pingAfresh)
  host.onClose(stopPinging)
  return {
    ping,
    async install() {
      const installation = await (await import('../../engine/adapters/md/install')).installPlugin()
      pingAfresh()
      return installation
    },
  }
})
