import { lazy, type ReactNode } from 'react'
import { TOOL_PATHS, type ToolPathId } from '../../shared/settings'
import { TOOLS, type ToolStatus } from '../../shared/tools'
import { definePlugin } from '../shell/define-plugin'
import { showSettings } from '../shell/settings-dialog'
import { StatusItem } from '../shell/status-item'
import { fileName } from '../ui/format'
import { followTools, STATE_LOOKS, shortVersion, useTool } from './store'

function helpOf({ state, path, detail, unlocks, howToGet }: ToolStatus): string {
  const sentences = state === 'found' ? [path, detail] : [detail, `Unlocks: ${unlocks}`, howToGet]
  return sentences.filter(Boolean).join(state === 'found' ? ' · ' : ' ')
}

/** The other tools serve the game's and the studio's scripts, and are shown only when one does not work. */
const ALWAYS_SHOWN: ToolPathId[] = ['blender', 'game', 'godot']

function ToolItem({ id }: { id: ToolPathId }): ReactNode {
  const tool = useTool(id)
  const { tone, label } = tool ? STATE_LOOKS[tool.state] : ({ tone: 'neutral', label: 'looking…' } as const)
  if (!ALWAYS_SHOWN.includes(id) && tool?.state !== 'unusable') return null
  return (
    <StatusItem
      tone={tone}
      label={TOOLS[id].name}
      value={tool?.state === 'found' ? (shortVersion(tool.version) ?? fileName(tool.path ?? label)) : label}
      help={tool ? helpOf(tool) : TOOLS[id].unlocks}
      onPress={() => showSettings('tools')}
    />
  )
}

export default definePlugin({
  settingsSections: [{ id: 'tools', title: 'Tools', order: 20, component: lazy(() => import('./tool-settings')) }],
  statusItems: TOOL_PATHS.map((id, index) => ({ id, order: 20 + index, component: () => <ToolItem id={id} /> })),
  start: () => void followTools(),
})
