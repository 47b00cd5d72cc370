import { Ruler } from 'lucide-react'
import { lazy } from 'react'
import { definePlugin } from '../shell/define-plugin'

export default definePlugin({
  panels: [
    {
      id: 'drape-check',
      title: 'Drape check',
      icon: Ruler,
      region: 'center',
      order: 30,
      component: lazy(() => import('./drape-check-panel')),
    },
  ],
})
