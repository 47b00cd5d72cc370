import { BadgeCheck } from 'lucide-react'
import { lazy } from 'react'
import { definePlugin } from '../shell/define-plugin'
import { Badge } from '../ui/states'

export default definePlugin({
  panels: [
    {
      id: 'signoff',
      title: 'Sign-off',
      icon: BadgeCheck,
      region: 'side',
      order: 30,
      component: lazy(() => import('./signoff-panel')),
      badge: ({ garment }) => garment.signoffNote && <Badge tone="warn">{garment.signoffNote}</Badge>,
    },
  ],
})
