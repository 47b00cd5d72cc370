/** What the panel shows, as apart from what the config holds. */
import { create } from 'zustand'
import type { Finding } from '../../shared/config/finding'
import { formatPath, type KeyPath } from '../../shared/config/json'
import { shapeAt } from '../../shared/config/shape'
import { isPartBudget, sectionsRound } from './form/layout'
import { useConfigEditor } from './store'

interface PanelState {
  tab: 'form' | 'text'
  /** Filters the form. */
  query: string
  /** Blocks that the artist has opened or closed, by key. */
  open: Record<string, boolean>
  /** A fault to go to. The tab that takes it clears it. */
  target?: Finding
}

export const usePanel = create<PanelState>(() => ({ tab: 'form', query: '', open: {} }))

export function setOpen(path: KeyPath, isOpen: boolean): void {
  usePanel.setState(({ open }) => ({ open: { ...open, [formatPath(path)]: isOpen } }))
}

/** Goes to a fault's field, or to its line when the text is on show or has no field for it. */
export function goTo(finding: Finding): void {
  const { layers, configPath } = useConfigEditor.getState()
  const hasField = layers && finding.path.length > 0 && shapeAt(finding.path.slice(0, -1))
  const prefersText = usePanel.getState().tab === 'text' && finding.file === configPath
  if (!hasField || prefersText) {
    usePanel.setState({ tab: 'text', target: finding.file === configPath ? finding : undefined })
    return
  }
  const path = isPartBudget(layers, finding.path) ? ['parts', finding.path[2], 'tris'] : finding.path
  for (const section of sectionsRound(path)) setOpen(section, true)
  usePanel.setState({ tab: 'form', query: '', target: { ...finding, path } })
}
