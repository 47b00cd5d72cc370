import { Layers } from 'lucide-react'
import { lazy } from 'react'
import { definePlugin } from '../shell/define-plugin'

export default definePlugin({
  views: [{ id: 'outfits', title: 'Outfits', icon: Layers, order: 15, component: lazy(() => import('./pairs-view')) }],
  panels: [
    {
      id: 'outfit',
      title: 'Outfit',
      icon: Layers,
      region: 'center',
      order: 40,
      component: lazy(async () => ({ default: (await import('./outfit-panel')).OutfitPanel })),
    },
  ],
})
