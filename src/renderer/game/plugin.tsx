import { Gamepad2 } from 'lucide-react'
import { lazy } from 'react'
import { definePlugin } from '../shell/define-plugin'

export default definePlugin({
  panels: [
    {
      id: 'game',
      title: 'Game',
      icon: Gamepad2,
      region: 'side',
      order: 25,
      component: lazy(() => import('./game-panel')),
    },
  ],
})
