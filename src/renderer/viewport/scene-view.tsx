import { MonitorX } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Vec3 } from '../../shared/model'
import { Button } from '../ui/button'
import { Busy, EmptyState } from '../ui/states'
import { type Orbit, toScreen, type ViewSize } from './orbit'
import { SceneLink } from './scene/link'
import type { FromScene, SceneContent } from './scene/protocol'
import { CAMERA_HELP, useCamera } from './use-camera'
import './viewport.css'

/** Where a point of the scene is drawn, in pixels from the view's top left. */
export type Projection = (point: Vec3) => [number, number]

interface SceneViewProps {
  content: SceneContent
  /** The camera flies here whenever this is a new object. */
  goal?: Orbit
  onPickIsland?(island: number): void
  /** Laid over the picture. */
  children?(project: Projection, size: ViewSize): ReactNode
}

/** A 3D view with an orbit camera. It fills its parent, and draws only when something changes. */
export function SceneView({ content, goal, onPickIsland, children }: SceneViewProps): ReactNode {
  const [failure, setFailure] = useState<string>()
  if (failure === undefined) return <Scene {...{ content, goal, onPickIsland, children }} onFail={setFailure} />
  return (
    <EmptyState
      icon={MonitorX}
      title="The 3D view cannot be drawn"
      actions={<Button onPress={() => setFailure(undefined)}>Try again</Button>}
    >
      {failure} It needs WebGL 2, so a newer graphics driver may help. Runs and their pictures do not.
    </EmptyState>
  )
}

function Scene({
  content,
  goal,
  onPickIsland,
  children,
  onFail,
}: SceneViewProps & { onFail(message: string): void }): ReactNode {
  const holder = useRef<HTMLDivElement>(null)
  const [link, setLink] = useState<SceneLink>()
  const [size, setSize] = useState<ViewSize>()
  const { orbit, handlers } = useCamera(
    goal,
    size,
    ({ clientX, clientY }) => onPickIsland && link?.pick(clientX, clientY),
  )
  const hear = useEffectEvent((message: FromScene) => {
    if (message.type === 'picked') onPickIsland?.(message.island)
    if (message.type === 'failed') onFail(message.message)
  })

  useEffect(() => {
    const made = new SceneLink(hear)
    holder.current?.append(made.canvas)
    setLink(made)
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const { width, height } = contentRect
      if (width >= 1 && height >= 1) setSize({ width: Math.round(width), height: Math.round(height) })
    })
    observer.observe(made.canvas)
    return () => {
      observer.disconnect()
      made.close()
    }
  }, [])

  useEffect(() => link?.show({ ...content, orbit, size, pixelRatio: devicePixelRatio }))

  return (
    <div className="scene">
      <div
        ref={holder}
        className="scene-canvas"
        role="application"
        aria-label="3D view"
        aria-description={CAMERA_HELP}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the camera is steered by keyboard
        tabIndex={0}
        data-picking={onPickIsland && ''}
        {...handlers}
      />
      {(content.body ?? content.garment) && (
        <div className="view-wait">
          <Busy label="Drawing…" />
        </div>
      )}
      {size && children?.((point) => toScreen(orbit, size, point), size)}
    </div>
  )
}
