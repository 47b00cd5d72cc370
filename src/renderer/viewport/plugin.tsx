import { Box } from 'lucide-react'
import { lazy } from 'react'
import { type Command, definePlugin, showPanel } from '../shell/define-plugin'
import { currentGarment, useWorkspace } from '../state/workspace'
import { frameGarment, resetView, toggleView } from './store'
import { Thumbnail } from './thumbnail'

function command(id: string, label: string, shortcut: string, change: () => void): Command {
  const run = (): void => {
    change()
    showPanel('viewport')
  }
  return {
    id: `viewport.${id}`,
    label,
    shortcut,
    menu: 'View',
    section: 'viewport',
    isEnabled: () => Boolean(currentGarment()),
    run,
  }
}

export default definePlugin({
  panels: [
    {
      id: 'viewport',
      title: 'Viewport',
      icon: Box,
      region: 'center',
      order: 10,
      component: lazy(async () => ({ default: (await import('./viewport')).Viewport })),
    },
  ],
  commands: [
    command('frame', 'Frame the garment', 'Alt+Home', frameGarment),
    command('wireframe', 'Wireframe', 'Alt+Shift+Z', () => toggleView('wireframe')),
    command('xray', 'X-ray', 'Alt+Z', () => toggleView('xray')),
  ],
  stores: [useWorkspace],
  thumbnail: Thumbnail,
  meshPreview: lazy(async () => ({ default: (await import('./mesh-preview')).MeshPreview })),
  start: () => useWorkspace.subscribe((state, before) => state.current !== before.current && resetView()),
})
