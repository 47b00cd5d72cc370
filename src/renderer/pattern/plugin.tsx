import { Scissors } from 'lucide-react'
import { lazy } from 'react'
import { definePlugin } from '../shell/define-plugin'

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
})
