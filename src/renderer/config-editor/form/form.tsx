import { FileWarning, SearchX } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { formatPath, type KeyPath } from '../../../shared/config/json'
import { childShape, configShape, isBlock, shapeAt } from '../../../shared/config/shape'
import { Button } from '../../ui/button'
import { EmptyState } from '../../ui/states'
import { useConfigEditor } from '../store'
import { goTo, usePanel } from '../view-state'
import { Entry, isFound, keysOf, MoreSettings, Section } from './entry'
import { GARMENT_KEYS, isLeading, LEADING_BLOCKS, MOTION_KEYS } from './layout'
import { useEditorData } from './use-key'
import './form.css'

export function Form(): ReactNode {
  const isReadable = useConfigEditor((state) => state.layers !== undefined)
  const query = usePanel((state) => state.query.trim().toLowerCase())
  const keys = useEditorData((state) => keysOf(state, [], configShape))
  const target = usePanel((state) => state.target)
  const form = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (!target || !form.current) return
    focusKey(form.current, target.path)
    usePanel.setState({ target: undefined })
  }, [target])

  if (!isReadable) return <Unreadable />
  const entries = keys
    .map((key) => ({ key, shape: childShape(configShape, key) }))
    .filter(({ key, shape }) => isFound(key, shape, query))
  if (entries.length === 0) return <EmptyState icon={SearchX} title="No setting matches" />
  const show = (areBlocks: boolean): ReactNode[] =>
    entries
      .filter(({ shape }) => Boolean(shape && isBlock(shape)) === areBlocks)
      .map(({ key, shape }) => <Entry key={key} path={[key]} shape={shape} query={query} />)
  const general = show(false)
  const tree = (
    <>
      {general.length > 0 && (
        <Section path={[]} label="General" isForcedOpen={query !== ''}>
          {general}
        </Section>
      )}
      {show(true)}
    </>
  )
  return (
    <div className="scroll config-form config-document" ref={form}>
      {query ? tree : <Leading>{tree}</Leading>}
    </div>
  )
}

/** What an artist decides for most garments. `children` is everything else. */
function Leading({ children }: { children: ReactNode }): ReactNode {
  const entries = (paths: KeyPath[]): ReactNode[] =>
    paths.map((path) => <Entry key={formatPath(path)} path={path} shape={shapeAt(path)} query="" leads />)
  const [parts, exported] = entries(LEADING_BLOCKS)
  return (
    <>
      {parts}
      <Section path={['Motion']} label="Motion" isForcedOpen={false}>
        {entries(MOTION_KEYS)}
      </Section>
      <Section path={['Garment']} label="Mesh and body" isForcedOpen={false}>
        {entries(GARMENT_KEYS)}
      </Section>
      {exported}
      <MoreSettings path={[]} holds={(path) => !path.some((_, depth) => isLeading(path.slice(0, depth + 1)))}>
        {children}
      </MoreSettings>
    </>
  )
}

/** Focuses the field of a key, or of the nearest key around it that has one. */
function focusKey(form: HTMLElement, path: KeyPath): void {
  const field = form.querySelector(`[data-key="${CSS.escape(formatPath(path))}"]`)
  if (!field && path.length > 0) focusKey(form, path.slice(0, -1))
  field?.querySelector<HTMLElement>('input, button')?.focus()
  field?.scrollIntoView({ block: 'center' })
}

function Unreadable(): ReactNode {
  const showText = (): void => {
    const [fault] = useConfigEditor.getState().findings
    if (fault) goTo(fault)
  }
  return (
    <EmptyState
      icon={FileWarning}
      title="The text has a mistake"
      actions={<Button onPress={showText}>Go to it</Button>}
    >
      The form comes back as soon as the text can be read.
    </EmptyState>
  )
}
