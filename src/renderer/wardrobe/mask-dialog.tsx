import { Undo2 } from 'lucide-react'
import { type PointerEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import type { Profile, View, WardrobeItem } from '../../shared/wardrobe/records'
import { type Stroke, VIEW_LABELS } from '../../shared/wardrobe/requests'
import { useLoaded } from '../api/use-loaded'
import { IconButton, Segmented } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { Busy, ProblemNotice } from '../ui/states'
import { optionsOf } from './choices'
import { RecordPicture } from './record-picture'
import { useWardrobe, wardrobeClient } from './store'

const TINT = [255, 40, 140]
const RADII = { fine: 0.006, medium: 0.016, broad: 0.04 }

interface MaskProps {
  profile: Profile
  items: WardrobeItem[]
  views: View[]
  onClose(): void
}

export function showMaskDialog(profile: Profile, items: WardrobeItem[], views: View[]): void {
  showDialog((close) => <MaskDialog profile={profile} items={items} views={views} onClose={close} />)
}

function MaskDialog({ profile, items, views, onClose }: MaskProps): ReactNode {
  const [view, setView] = useState(views[0])
  const [tool, setTool] = useState<'add' | 'erase'>('add')
  const [size, setSize] = useState<keyof typeof RADII>('medium')
  const [strokes, setStrokes] = useState(useWardrobe.getState().strokes)
  const request = { profile: profile.profile_id, itemIds: items.map((item) => item.item_id) }
  const { value: mask, problem } = useLoaded(() => wardrobeClient.mask({ ...request, view }), view)
  const own = strokes[view] ?? []
  const setOwn = (changed: Stroke[]): void => setStrokes({ ...strokes, [view]: changed })
  async function run(): Promise<void> {
    for (const one of views)
      if (strokes[one]?.length) await wardrobeClient.mask({ ...request, view: one, strokes: strokes[one] })
    useWardrobe.setState({ strokes })
  }
  return (
    <Dialog
      title="Correct the mask"
      width={680}
      onClose={onClose}
      action={{ label: 'Use this mask', run }}
      buttons={<span className="muted">Only the tinted area can change.</span>}
    >
      <div className="row">
        <Segmented label="Tool" options={optionsOf(['add', 'erase'] as const)} value={tool} onChange={setTool} />
        <Segmented
          label="Brush size"
          options={optionsOf(['fine', 'medium', 'broad'] as const)}
          value={size}
          onChange={setSize}
        />
        <IconButton
          icon={Undo2}
          label="Undo the last stroke"
          isDisabled={own.length === 0}
          onPress={() => setOwn(own.slice(0, -1))}
        />
        <span className="grow" />
        {views.length > 1 && (
          <Segmented
            label="View"
            options={views.map((id) => ({ id, label: VIEW_LABELS[id] }))}
            value={view}
            onChange={setView}
          />
        )}
      </div>
      <div className="mask-area">
        {problem && <ProblemNotice problem={problem} />}
        {!mask && !problem && <Busy label="Finding the clothes…" />}
        {mask && (
          <>
            <RecordPicture
              profile={profile.profile_id}
              kind="reference"
              id={profile.pose_lock_reference_ids_by_view[view] ?? ''}
              alt="The reference"
            />
            <MaskCanvas
              mask={mask}
              strokes={own}
              brush={{ erases: tool === 'erase', radius: RADII[size] }}
              onChange={setOwn}
            />
          </>
        )}
      </div>
    </Dialog>
  )
}

interface CanvasProps {
  mask: { width: number; height: number; data: Uint8Array }
  strokes: Stroke[]
  brush: Omit<Stroke, 'points'>
  onChange(strokes: Stroke[]): void
}

function MaskCanvas({ mask, strokes, brush, onChange }: CanvasProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  const { width, height } = mask
  const tinted = useMemo(() => {
    const image = new ImageData(mask.width, mask.height)
    for (let at = 0; at < image.data.length; at++) image.data[at] = at % 4 === 3 ? mask.data[at >> 2] : TINT[at % 4]
    return image
  }, [mask])
  useEffect(() => {
    const context = canvas.current?.getContext('2d')
    if (!context) return
    context.putImageData(tinted, 0, 0)
    Object.assign(context, { lineCap: 'round', lineJoin: 'round', strokeStyle: `rgb(${TINT.join()})` })
    for (const { erases, radius, points } of strokes) {
      context.globalCompositeOperation = erases ? 'destination-out' : 'source-over'
      context.lineWidth = 2 * radius * height
      context.beginPath()
      for (const [x, y] of [points[0], ...points]) context.lineTo(x * width, y * height)
      context.stroke()
    }
  }, [tinted, strokes, width, height])

  /** The picture is centred in the element, and scaled to fit it. */
  function pointOf({ clientX, clientY, currentTarget }: PointerEvent): [number, number] {
    const box = currentTarget.getBoundingClientRect()
    const scale = Math.min(box.width / width, box.height / height)
    const share = (offset: number, size: number): number => Math.min(1, Math.max(0, 0.5 + offset / scale / size))
    return [share(clientX - box.x - box.width / 2, width), share(clientY - box.y - box.height / 2, height)]
  }
  function start(event: PointerEvent): void {
    event.currentTarget.setPointerCapture(event.pointerId)
    onChange([...strokes, { ...brush, points: [pointOf(event)] }])
  }
  function extend(event: PointerEvent): void {
    const last = strokes.at(-1)
    if (last && event.currentTarget.hasPointerCapture(event.pointerId))
      onChange([...strokes.slice(0, -1), { ...last, points: [...last.points, pointOf(event)] }])
  }
  return (
    <canvas ref={canvas} width={width} height={height} aria-label="Mask" onPointerDown={start} onPointerMove={extend} />
  )
}
