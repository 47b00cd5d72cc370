import { History, ListChecks } from 'lucide-react'
import { lazy } from 'react'
import type { QcMode } from '../../shared/config/schema'
import { HiddenTabs } from '../garments/panes'
import { definePlugin, showPanel } from '../shell/define-plugin'
import { runForSignoff } from '../signoff/run'
import { runGarments, runsClient, startRuns, useRuns } from '../state/runs'
import { remembered } from '../state/settings'
import { runnablePaths, useWorkspace } from '../state/workspace'
import { showDialog } from '../ui/dialog'
import { showToast } from '../ui/toasts'
import { QueueStatus } from './queue-status'
import { RangeDialog } from './range-dialog'
import './runs.css'

const selected = (): string[] => runnablePaths(useWorkspace.getState().selection)

/** Runs, and turns to what the artist needs next for the garment on show, unless she is typing. */
async function runQc(configPaths: string[], qc: QcMode): Promise<void> {
  const summaries = await (qc === 'deep' ? runForSignoff(configPaths) : runGarments({ configPaths, qc }))
  const status = summaries.find((summary) => summary.configPath === useWorkspace.getState().current)?.status
  if (status === 'error') showPanel('run')
  if (document.activeElement?.matches('input, textarea, [contenteditable]')) return
  // The Sign-off tab shows a fault too, with the choice of accepting it.
  if (status === 'failed' && !(qc === 'deep' && remembered('tab:side') === 'signoff')) showPanel('qc')
  if (qc === 'deep' && (status === 'passed' || status === 'waived')) showPanel('signoff')
}

const ofSelection = { menu: 'Run', section: 'a-selection', isEnabled: () => selected().length > 0 } as const
const ofAll = { menu: 'Run', section: 'b-all', isEnabled: () => runnablePaths().length > 0 } as const

export default definePlugin({
  panels: [
    {
      id: 'run',
      title: 'Steps',
      icon: ListChecks,
      region: 'bottom',
      order: 10,
      component: lazy(() => import('./run-panel')),
    },
    {
      id: 'history',
      title: 'History',
      icon: History,
      region: 'bottom',
      order: 20,
      component: lazy(() => import('./history-panel')),
    },
  ],
  statusItems: [
    { id: 'hidden-tabs', order: 0, component: HiddenTabs },
    { id: 'queue', order: 5, component: QueueStatus },
  ],
  stores: [useRuns],
  commands: [
    { ...ofSelection, id: 'run.light', label: 'Run light QC', shortcut: 'F5', run: () => runQc(selected(), 'light') },
    {
      ...ofSelection,
      id: 'run.deep',
      label: 'Run deep QC before sign-off',
      shortcut: 'Shift+F5',
      run: () => runQc(selected(), 'deep'),
    },
    {
      ...ofSelection,
      id: 'run.range',
      label: 'Run some steps…',
      shortcut: 'Ctrl+R',
      run: () => showDialog((close) => <RangeDialog configPaths={selected()} onClose={close} />),
    },
    { ...ofAll, id: 'run.all-light', label: 'Run light QC on all', run: () => runQc(runnablePaths(), 'light') },
    { ...ofAll, id: 'run.all-deep', label: 'Run deep QC on all', run: () => runQc(runnablePaths(), 'deep') },
    {
      menu: 'Run',
      section: 'z-cancel',
      id: 'run.cancel',
      label: 'Cancel',
      shortcut: 'Ctrl+.',
      isEnabled: () => useRuns.getState().queue.active !== undefined,
      run: () => runsClient.cancel(),
    },
  ],
  start() {
    runsClient.on('finished', ({ hasFaults, ...words }) => showToast({ tone: hasFaults ? 'warn' : 'good', ...words }))
    void startRuns()
  },
})
