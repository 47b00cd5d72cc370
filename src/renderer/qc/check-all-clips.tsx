import { ListChecks } from 'lucide-react'
import type { ReactNode } from 'react'
import { clipCoverage, wholeLibraryEdits } from '../../shared/clip-coverage'
import { penetrationMetrics } from '../../shared/qc-figures'
import { useConfigEditor } from '../config-editor/store'
import type { GarmentProps } from '../shell/define-plugin'
import { runGarments } from '../state/runs'
import { Button } from '../ui/button'
import { Notice } from '../ui/states'
import { showError } from '../ui/toasts'
import { applyEdits } from '../viewport/edits'
import { useReports } from './reports'

/** Offers the clips that deep QC leaves out. One press changes the config, saves it and runs deep QC. */
export function CheckAllClips({ garment }: GarmentProps): ReactNode {
  const config = useConfigEditor((editor) => editor.config)
  const report = useReports(garment).value?.find(({ gate }) => gate === 'g5')
  const metrics = report && penetrationMetrics(report)
  const edits = config ? wholeLibraryEdits(config) : []
  if (!metrics?.library_clips || edits.length === 0 || metrics.checked_clips === metrics.library_clips) return null
  function checkAll(): void {
    if (applyEdits(edits)) runGarments({ configPaths: [garment.configPath], qc: 'deep' }).catch(showError)
  }
  return (
    <Notice tone="accent" title={`Checked in ${clipCoverage(metrics)}`}>
      <p className="muted">The game can play the others too. Deep QC can check every frame of them from now on.</p>
      <div className="row">
        <Button icon={ListChecks} onPress={checkAll}>
          Check all {metrics.library_clips} clips
        </Button>
      </div>
    </Notice>
  )
}
