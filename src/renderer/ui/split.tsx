import { Fragment, type ReactNode, useState } from 'react'
import { Group, type Layout, Panel, Separator } from 'react-resizable-panels'
import { remember, remembered } from '../state/settings'
import './split.css'

interface Pane {
  id: string
  /** Numbers are pixels, which a resized window keeps, and strings percentages. The pane without a size takes what is left. */
  size?: number | string
  minSize: number
  content: ReactNode
}

interface SplitProps {
  /** The sizes are remembered under it. */
  id: string
  direction: 'horizontal' | 'vertical'
  /** `false` leaves a pane out. */
  panes: (Pane | false)[]
}

/** Panes that the pointer or the arrow keys can resize. */
export function Split({ id, direction, panes }: SplitProps): ReactNode {
  const shown = panes.filter((pane) => pane !== false)
  const key = `split:${id}:${shown.map((pane) => pane.id).join()}`
  const [saved] = useState(() => remembered<Layout>(key))
  return (
    <Group
      orientation={direction}
      defaultLayout={saved}
      onLayoutChanged={(layout, { isUserInteraction }) => isUserInteraction && remember(key, layout)}
    >
      {shown.map((pane, index) => (
        <Fragment key={pane.id}>
          {index > 0 && <Separator className="split-handle" aria-label={`Resize the ${pane.id} pane`} />}
          <Panel
            id={`${id}-${pane.id}`}
            className="fill"
            defaultSize={pane.size}
            minSize={pane.minSize}
            groupResizeBehavior={typeof pane.size === 'number' ? 'preserve-pixel-size' : undefined}
          >
            {pane.content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  )
}
