import { PersonStanding } from 'lucide-react'
import { lazy } from 'react'
import { definePlugin } from '../shell/define-plugin'

export default definePlugin({
  panels: [
    {
      id: 'character',
      title: 'Character',
      icon: PersonStanding,
      region: 'center',
      order: 45,
      component: lazy(async () => ({ default: (await import('./character-panel')).CharacterPanel })),
    },
  ],
})
