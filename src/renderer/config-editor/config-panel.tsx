import { Braces, Redo2, Undo2 } from 'lucide-react'
import { type KeyboardEvent, memo, type ReactNode, useCallback, useState } from 'react'
import type { GarmentProps } from '../shell/define-plugin'
import { remember, useRemembered } from '../state/settings'
import { Button, IconButton, IconToggle, Segmented } from '../ui/button'
import { SearchField } from '../ui/fields'
import { Split } from '../ui/split'
import { Busy, ProblemNotice } from '../ui/states'
import { useChoicesOf } from './choices'
import { Form } from './form/form'
import { FileNotices, FindingList } from './notices'
import { PreviewPane } from './preview-pane'
import { redo, reload, save, undo, useConfigEditor } from './store'
import { TextTab } from './text-tab'
import { usePanel } from './view-state'
import './config-panel.css'

/** From this width on the preview stands beside the form, and below it before that. */
const WIDE_PIXELS = 720
const TABS = [
  { id: 'form', label: 'Form' },
  { id: 'text', label: 'Text' },
] as const

export function ConfigPanel({ garment }: GarmentProps): ReactNode {
  const isOpen = useConfigEditor((state) => state.saved !== undefined)
  const problem = useConfigEditor((state) => state.problem)
  const showsPreview = useRemembered('config:preview', false)
  const [isWide, setWide] = useState(false)
  useChoicesOf(garment.revision)
  const measure = useCallback((panel: HTMLDivElement) => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width > 0) setWide(contentRect.width >= WIDE_PIXELS)
    })
    observer.observe(panel)
    return () => observer.disconnect()
  }, [])

  if (!isOpen && !problem) return <Busy />
  if (!isOpen && problem) {
    return (
      <div className="padded">
        <ProblemNotice problem={problem} actions={<Button onPress={reload}>Try again</Button>} />
      </div>
    )
  }
  return (
    <div className="fill config-panel" ref={measure} onKeyDownCapture={redoOnShiftZ}>
      <Split
        key={String(isWide)}
        id={isWide ? 'config-wide' : 'config'}
        direction={isWide ? 'horizontal' : 'vertical'}
        panes={[
          { id: 'editor', minSize: isWide ? 340 : 150, content: <Editor showsPreview={showsPreview} /> },
          showsPreview && { id: 'preview', size: isWide ? '45%' : '28%', minSize: 90, content: <PreviewPane /> },
        ]}
      />
    </div>
  )
}

function redoOnShiftZ(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || !event.shiftKey || event.key.toLowerCase() !== 'z') return
  event.preventDefault()
  redo()
}

/** It follows the editor's store, so a run's news of the garment need not redraw every field. */
const Editor = memo(function Editor({ showsPreview }: { showsPreview: boolean }): ReactNode {
  const tab = usePanel((state) => state.tab)
  return (
    <>
      <Toolbar showsPreview={showsPreview} />
      <FileNotices />
      {tab === 'form' ? <Form /> : <TextTab />}
      <FindingList />
    </>
  )
})

function Toolbar({ showsPreview }: { showsPreview: boolean }): ReactNode {
  const tab = usePanel((state) => state.tab)
  const query = usePanel((state) => state.query)
  const canUndo = useConfigEditor((state) => state.past.length > 0)
  const canRedo = useConfigEditor((state) => state.future.length > 0)
  const isDirty = useConfigEditor((state) => state.isDirty)
  return (
    <div className="toolbar config-toolbar">
      <Segmented label="Edit as" options={TABS} value={tab} onChange={(id) => usePanel.setState({ tab: id })} />
      {tab === 'form' ? (
        <SearchField label="Find" value={query} onChange={(text) => usePanel.setState({ query: text })} />
      ) : (
        <span className="grow" />
      )}
      <span className="row config-history">
        <IconButton icon={Undo2} label="Undo" isDisabled={!canUndo} onPress={undo} />
        <IconButton icon={Redo2} label="Redo" isDisabled={!canRedo} onPress={redo} />
      </span>
      <IconToggle
        icon={Braces}
        label="Show resolved.json"
        isSelected={showsPreview}
        onChange={(isShown) => remember('config:preview', isShown)}
      />
      <Button variant={isDirty ? 'primary' : 'normal'} isDisabled={!isDirty} onPress={save}>
        Save
      </Button>
    </div>
  )
}
