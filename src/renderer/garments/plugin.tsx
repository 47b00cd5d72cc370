import { Shirt } from 'lucide-react'
import { definePlugin } from '../shell/define-plugin'
import { GarmentsView } from './garments-view'

export default definePlugin({
  views: [{ id: 'garments', title: 'Garments', icon: Shirt, order: 10, component: GarmentsView }],
})
