import { ChevronRight, LoaderCircle, Plus, Scissors, SearchX, Shirt } from 'lucide-react'
import { createRef, memo, type ReactNode, Suspense, useDeferredValue, useMemo, useState } from 'react'
import * as Aria from 'react-aria-components'
import type { GarmentEntry } from '../../shared/api/garments'
import { runCommand } from '../shell/commands'
import { type GarmentProps, plugins } from '../shell/define-plugin'
import { settingsClient, useSettings } from '../state/settings'
import { useKept } from '../state/unsaved'
import { selectGarment, useWorkspace } from '../state/workspace'
import { IconButton } from '../ui/button'
import { SearchField, Switch } from '../ui/fields'
import { fileName, inPlainWords } from '../ui/format'
import { Busy, EmptyState } from '../ui/states'
import { GarmentContextMenu } from './context-menu'
import { flatten, groupGarments, type ListNode } from './group-garments'
import { lookOf, useLook } from './state-look'
import { useShiftRange } from './use-shift-range'

export const searchInput = createRef<HTMLInputElement>()

const LAYOUT = { estimatedRowHeight: 40, padding: 2 }

function matches(garment: GarmentEntry, words: string[]): boolean {
  const text = `${garment.name} ${garment.set ?? ''} ${lookOf(garment).label}`.toLowerCase()
  return words.every((word) => text.includes(word))
}

export function GarmentList(): ReactNode {
  const { garments, problem } = useWorkspace()
  const autoRerun = useSettings((settings) => settings.autoRerun)
  const [query, setQuery] = useState('')
  const words = useDeferredValue(query).toLowerCase().split(/\s+/)
  const shown = [...(garments?.values() ?? [])].filter((garment) => matches(garment, words))
  // Rows follow their own garments. The tree is built again only when its shape changes, which a run never does.
  const shape = JSON.stringify(
    shown.map(({ configPath, name, set, parentPath }) => ({ configPath, name, set, parentPath })),
  )
  return (
    <section className="region fill" aria-label="Garment list">
      <div className="toolbar list-toolbar">
        <SearchField
          label="Search garments"
          placeholder="Search"
          value={query}
          onChange={setQuery}
          inputRef={searchInput}
        />
        <IconButton icon={Plus} label="New garment" onPress={() => runCommand('garment.new')} />
        <IconButton icon={Scissors} label="New from a pattern" onPress={() => runCommand('pattern.new')} />
      </div>
      {shown.length > 0 && (
        <GarmentContextMenu>
          <GarmentTree shape={shape} />
        </GarmentContextMenu>
      )}
      {shown.length === 0 && (
        <div className="fill">
          {!garments && !problem && <Busy label="Reading configs…" />}
          {Boolean(garments?.size) && (
            <EmptyState icon={SearchX} title="Nothing matches">
              Search by name, set or state.
            </EmptyState>
          )}
        </div>
      )}
      <div className="list-footer">
        <Switch isSelected={autoRerun} onChange={(isOn) => settingsClient.update({ autoRerun: isOn })}>
          Rerun light QC on change
        </Switch>
      </div>
    </section>
  )
}

const GarmentTree = memo(function GarmentTree({ shape }: { shape: string }): ReactNode {
  const sets = useMemo(() => groupGarments(JSON.parse(shape)), [shape])
  const nodes = useMemo(() => flatten(sets), [sets])
  const selection = useWorkspace((state) => state.selection)
  const [collapsed, setCollapsed] = useState(new Set<string>())
  const parents = nodes.filter((node) => node.children.length > 0).map((node) => node.id)

  const range = useShiftRange((key) => {
    const { current = key } = useWorkspace.getState()
    const shown = flatten(sets, collapsed)
    const to = shown.findIndex((node) => node.id === key)
    const from = shown.findIndex((node) => node.id === current)
    const between = from < 0 ? [shown[to]] : shown.slice(Math.min(from, to), Math.max(from, to) + 1)
    const paths = between.filter((node) => !node.isSet).map((node) => node.id)
    if (paths.length > 0) selectGarment(from < 0 ? paths[0] : current, paths)
  })

  function select(keys: Aria.Selection): void {
    if (range.isRanging()) return
    const chosen = nodes.filter((node) => keys === 'all' || keys.has(node.id))
    const garments = chosen.flatMap((node) => (node.isSet ? flatten(node.children) : [node]))
    const paths = [...new Set(garments.map((node) => node.id))]
    const { current = '' } = useWorkspace.getState()
    if (paths.length > 0) selectGarment(paths.includes(current) ? current : paths[0], paths)
  }

  return (
    <div className="fill" {...range.props}>
      <Aria.Virtualizer layout={Aria.ListLayout} layoutOptions={LAYOUT}>
        <Aria.Tree
          aria-label="Garments"
          className="garment-tree"
          items={sets}
          selectionMode="multiple"
          selectionBehavior="replace"
          selectedKeys={selection}
          onSelectionChange={select}
          expandedKeys={parents.filter((id) => !collapsed.has(id))}
          onExpandedChange={(open) => setCollapsed(new Set(parents.filter((id) => !open.has(id))))}
        >
          {treeItem}
        </Aria.Tree>
      </Aria.Virtualizer>
    </div>
  )
})

function treeItem(node: ListNode): ReactNode {
  const chevron = node.children.length > 0 && (
    <Aria.Button slot="chevron" className="chevron">
      <ChevronRight />
    </Aria.Button>
  )
  return (
    <Aria.TreeItem textValue={node.label} className={node.isSet ? 'set-row' : 'garment-row'}>
      <Aria.TreeItemContent>
        {node.isSet ? (
          <>
            {chevron}
            <span className="eyebrow grow ellipsis">{node.label}</span>
            <span className="muted small numeric">{flatten(node.children).length}</span>
          </>
        ) : (
          <>
            <FollowedGarment configPath={node.id} />
            {chevron}
          </>
        )}
      </Aria.TreeItemContent>
      {node.children.length > 0 && <Aria.Collection items={node.children}>{treeItem}</Aria.Collection>}
    </Aria.TreeItem>
  )
}

function FollowedGarment({ configPath }: { configPath: string }): ReactNode {
  const garment = useWorkspace((state) => state.garments?.get(configPath))
  return garment && <GarmentRow garment={garment} />
}

function GarmentRow({ garment }: GarmentProps): ReactNode {
  const { label, tone, icon: Icon } = useLook(garment)
  const isUnsaved = useKept((kept) => kept[garment.configPath]?.isUnsaved)
  const Thumbnail = plugins().find((plugin) => plugin.thumbnail)?.thumbnail
  const lineage = garment.parentPath ? `\nA variant of ${fileName(garment.parentPath)}.` : ''
  return (
    <>
      <span className="thumbnail">
        <Shirt />
        <Suspense>{Thumbnail && <Thumbnail garment={garment} />}</Suspense>
      </span>
      <div className="grow" title={`${label}\n${inPlainWords(garment.detail)}${lineage}`}>
        <div className="ellipsis">{garment.name}</div>
        <div className="garment-state row small toned" data-tone={tone}>
          <Icon className={Icon === LoaderCircle ? 'spin' : undefined} />
          <span className="ellipsis">{label}</span>
        </div>
      </div>
      {isUnsaved && (
        <span className="status-dot" data-tone="accent" role="img" aria-label="Edited" title="It has unsaved edits" />
      )}
    </>
  )
}
