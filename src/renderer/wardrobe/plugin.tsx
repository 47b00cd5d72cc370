import { PersonStanding } from 'lucide-react'
import { lazy } from 'react'
import { definePlugin } from '../shell/define-plugin'
import { currentGarment } from '../state/workspace'

export default definePlugin({
  views: [
    {
      id: 'wardrobe',
      title: 'Wardrobe',
      icon: PersonStanding,
      order: 20,
      component: lazy(() => import('./wardrobe-view')),
    },
  ],
  settingsSections: [
    { id: 'image-editor', title: 'Image editor', order: 60, component: lazy(() => import('./editor-settings')) },
  ],
  commands: [
    {
      id: 'wardrobe.add',
      label: 'Try on in the wardrobe',
      menu: 'Garment',
      section: 'k-wardrobe',
      shortcut: 'Ctrl+T',
      isEnabled: () => Boolean(currentGarment()),
      run: async () => (await import('./adding')).tryGarmentOn(currentGarment()?.configPath as string),
    },
  ],
})
