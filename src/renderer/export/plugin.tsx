import { Package } from 'lucide-react'
import { lazy } from 'react'
import { definePlugin } from '../shell/define-plugin'

export default definePlugin({
  panels: [
    {
      id: 'export',
      title: 'Export',
      icon: Package,
      region: 'center',
      order: 50,
      component: lazy(async () => ({ default: (await import('./export-panel')).ExportPanel })),
    },
  ],
})
