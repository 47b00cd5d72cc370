import { ShieldCheck } from 'lucide-react'
import { lazy, type ReactNode } from 'react'
import { definePlugin, type GarmentProps } from '../shell/define-plugin'
import { Badge } from '../ui/states'
import { useVerdicts } from './reports'

function FailedGates({ garment }: GarmentProps): ReactNode {
  const failed = useVerdicts(garment).value?.filter((report) => !report.pass).length ?? 0
  return failed > 0 && <Badge tone="bad">{failed}</Badge>
}

export default definePlugin({
  panels: [
    {
      id: 'qc',
      title: 'QC',
      icon: ShieldCheck,
      region: 'side',
      order: 20,
      component: lazy(async () => ({ default: (await import('./qc-panel')).QcPanel })),
      badge: FailedGates,
    },
  ],
})
