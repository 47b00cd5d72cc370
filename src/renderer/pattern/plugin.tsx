import { Scissors } from 'lucide-react'
import { lazy } from 'react'
import { definePlugin } from '../shell/define-plugin'
import { useWorkspace } from '../state/workspace'
import { showNewPattern } from './new-pattern-dialog'

export default definePlugin({
  panels: [
    {
      id: 'pattern',
      title: 'Pattern',
      icon: Scissors,
      region: 'center',
      order: 20,
      component: lazy(async () => ({ default: (await import('./pattern-panel')).PatternPanel })),
    },
  ],
  commands: [
    {
      id: 'pattern.new',
      label: 'New from a pattern…',
      menu: 'File',
      section: 'a-new',
      isEnabled: () => useWorkspace.getState().workspace !== undefined,
      run: () => showNewPattern(),
    },
  ],
  stores: [useWorkspace],
})
