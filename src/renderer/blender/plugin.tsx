import { PenTool } from 'lucide-react'
import { lazy } from 'react'
import { HAND_EDITS_PLACE } from '../../shared/blender'
import { definePlugin, showPanel } from '../shell/define-plugin'
import { runsClient } from '../state/runs'
import { currentGarment, runnablePaths } from '../state/workspace'
import { openInBlender } from './actions'

function openable(): string | undefined {
  const garment = currentGarment()
  return garment && runnablePaths([garment.configPath])[0]
}

export default definePlugin({
  panels: [
    {
      id: 'blender',
      title: 'Edit in Blender',
      icon: PenTool,
      region: 'bottom',
      order: 30,
      component: lazy(() => import('./blender-panel')),
    },
  ],
  commands: [
    {
      id: 'blender.open',
      label: 'Open in Blender',
      menu: 'Garment',
      section: 'm-blender',
      shortcut: 'Ctrl+Shift+B',
      isEnabled: () => openable() !== undefined,
      run() {
        const configPath = openable()
        showPanel('blender')
        return configPath && openInBlender(configPath, 'skin')
      },
    },
  ],
  start() {
    runsClient.on('events', (events) => {
      const isAsking = events.some(
        (event) =>
          event.type === 'run-end' &&
          event.summary.problem?.place === HAND_EDITS_PLACE &&
          event.summary.configPath === currentGarment()?.configPath,
      )
      if (isAsking) showPanel('blender')
    })
  },
})
