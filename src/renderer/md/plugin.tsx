import { lazy, type ReactNode } from 'react'
import { definePlugin } from '../shell/define-plugin'
import { showSettings } from '../shell/settings-dialog'
import { StatusItem } from '../shell/status-item'
import { BRIDGE_LOOKS, followBridge, useBridge } from './store'

function BridgeItem(): ReactNode {
  const { status } = useBridge()
  const { word, tone } = BRIDGE_LOOKS[status?.state ?? 'unknown']
  const help = status ? `${status.detail} ${status.instruction ?? ''}` : 'Looking for Marvelous Designer…'
  return <StatusItem tone={tone} label="MD bridge" value={word} help={help} onPress={() => showSettings('md')} />
}

export default definePlugin({
  statusItems: [{ id: 'md-bridge', order: 10, component: BridgeItem }],
  settingsSections: [
    { id: 'md', title: 'Marvelous Designer', order: 25, component: lazy(() => import('./md-settings')) },
  ],
  start: followBridge,
})
