import type { BridgeStatus, Installation } from '../md-bridge'
import { defineArea, nothing, takes } from './define'

export const mdApi = defineArea('md', {
  /** Pings the bridge at once, and returns its state. */
  ping: takes(nothing).returns<BridgeStatus>(),
  install: takes(nothing).returns<Installation>(),
}).emits<{ status: BridgeStatus }>()
