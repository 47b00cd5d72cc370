import { describeProblem, toProblem } from '../../../shared/errors'
import type { BridgeStatus } from '../../../shared/md-bridge'
import type { Bridge } from './bridge'
import { pluginBridge } from './plugin-client'
import { studioBridge } from './studio-bridge'
import { studioBridgeTool } from './studio-tools'

/** The studio's own bridge where its repo has one, else our plug-in. */
export function bridgeFor(workspace?: string): Bridge {
  const tool = workspace && studioBridgeTool(workspace)
  return tool ? studioBridge(tool) : pluginBridge
}

/** Returns the bridge's state without throwing, for the status strip and the doctor, which show a fault and go on. */
export async function bridgeStatus(workspace?: string, signal?: AbortSignal): Promise<BridgeStatus> {
  const bridge = bridgeFor(workspace)
  return bridge.ping(signal).catch((error) => ({
    state: 'unknown',
    via: bridge === pluginBridge ? 'plugin' : 'studio',
    detail: describeProblem(toProblem(error)),
  }))
}
