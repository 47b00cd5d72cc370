import type { ReactNode } from 'react'
import { definePlugin } from '../shell/define-plugin'
import { showSettings } from '../shell/settings-dialog'
import { StatusItem } from '../shell/status-item'
import { useSettings } from '../state/settings'
import { fileName } from '../ui/format'
import { TOOLS, ToolSettings } from './tool-settings'

function PathStatus({ tool }: { tool: 'blender' | 'game' }): ReactNode {
  const path = useSettings((settings) => settings.tools[tool])
  const { name, use } = TOOLS[tool]
  return (
    <StatusItem
      tone={path ? 'accent' : 'neutral'}
      label={name}
      value={path ? fileName(path) : 'not set'}
      help={path ?? `${use} Click to choose it.`}
      onPress={() => showSettings('tools')}
    />
  )
}

function BridgeStatus(): ReactNode {
  const port = useSettings((settings) => settings.mdBridgePort)
  return (
    <StatusItem
      tone={port ? 'accent' : 'neutral'}
      label="MD bridge"
      value={port ? `port ${port}` : 'not set'}
      help="Drapes patterns in Marvelous Designer. Click to set its port."
      onPress={() => showSettings('tools')}
    />
  )
}

export default definePlugin({
  settingsSections: [{ id: 'tools', title: 'Tools', order: 20, component: ToolSettings }],
  statusItems: [
    { id: 'md-bridge', order: 10, component: BridgeStatus },
    { id: 'blender', order: 20, component: () => <PathStatus tool="blender" /> },
    { id: 'game', order: 30, component: () => <PathStatus tool="game" /> },
  ],
})
