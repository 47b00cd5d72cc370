import { create } from 'zustand'
import { mdApi } from '../../shared/api/md'
import type { BridgeStatus } from '../../shared/md-bridge'
import { clientOf } from '../api/client'
import type { Tone } from '../ui/states'

export const mdClient = clientOf(mdApi)

export const useBridge = create<{ status?: BridgeStatus }>(() => ({}))

export const BRIDGE_LOOKS: Record<BridgeStatus['state'], { word: string; tone: Tone }> = {
  'not-running': { word: 'not running', tone: 'neutral' },
  busy: { word: 'busy', tone: 'warn' },
  ready: { word: 'ready', tone: 'good' },
  unknown: { word: 'not checked', tone: 'neutral' },
}

export async function pingBridge(): Promise<void> {
  useBridge.setState({ status: await mdClient.ping() })
}

export function followBridge(): void {
  mdClient.on('status', (status) => useBridge.setState({ status }))
  void pingBridge()
}
