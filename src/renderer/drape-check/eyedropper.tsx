import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { Picture } from '../ui/picture'

/** The colour is the median of a square this many pixels wide, so that one thread of a weave does not decide it. */
const SAMPLE_SIDE = 5
const KEY_STEP = 0.01
const KEY_MOVES: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
}

/** Shares of the picture's width and height. */
type Spot = [across: number, down: number]

interface EyedropperProps {
  bytes: Uint8Array
  isPicking: boolean
  onPick(color: number[]): void
  onCancel(): void
}

const cssColor = (color: number[]): string => `rgb(${color.join(' ')})`

function colorAt(image: ImageBitmap, [across, down]: Spot): number[] {
  const canvas = new OffscreenCanvas(SAMPLE_SIDE, SAMPLE_SIDE).getContext('2d', { willReadFrequently: true })
  if (!canvas) throw new Error('The window cannot read pictures.')
  const corner = (share: number, side: number): number =>
    Math.min(side - SAMPLE_SIDE, Math.max(0, Math.round(share * side - SAMPLE_SIDE / 2)))
  canvas.drawImage(image, -corner(across, image.width), -corner(down, image.height))
  const { data } = canvas.getImageData(0, 0, SAMPLE_SIDE, SAMPLE_SIDE)
  return [0, 1, 2].map((channel) => data.filter((_, at) => at % 4 === channel).sort()[(SAMPLE_SIDE ** 2) >> 1])
}

/** The picture, as large as fits. While picking, it shows the colour under the pointer. */
export function Eyedropper({ bytes, isPicking, onPick, onCancel }: EyedropperProps): ReactNode {
  const [image, setImage] = useState<ImageBitmap>()
  const [spot, setSpot] = useState<Spot>([0.5, 0.5])
  const target = useRef<HTMLButtonElement>(null)
  const [decoded, setDecoded] = useState<Uint8Array>()
  useEffect(() => {
    let isWanted = true
    void createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>])).then((bitmap) => {
      if (!isWanted) return
      setImage(bitmap)
      setDecoded(bytes)
    })
    return () => {
      isWanted = false
    }
  }, [bytes])
  const canPick = isPicking && decoded === bytes
  useEffect(() => {
    if (canPick) target.current?.focus()
  }, [canPick])
  if (!image) return <div className="drape-check-stage" />

  function spotOf({ currentTarget, clientX, clientY }: MouseEvent): Spot {
    const { left, top, width, height } = currentTarget.getBoundingClientRect()
    return [(clientX - left) / width, (clientY - top) / height]
  }
  function steer(event: KeyboardEvent): void {
    if (event.key === 'Escape') onCancel()
    const move = KEY_MOVES[event.key]
    if (!move) return
    event.preventDefault()
    setSpot(spot.map((share, axis) => Math.min(1, Math.max(0, share + KEY_STEP * move[axis]))) as Spot)
  }
  const aspect = image.width / image.height
  return (
    <div className="drape-check-stage">
      <div className="drape-check-picture" style={{ aspectRatio: aspect, width: `min(100cqw, ${100 * aspect}cqh)` }}>
        <Picture bytes={bytes} alt="The drape from the front" />
        {canPick && (
          <button
            ref={target}
            type="button"
            aria-label="Pick the colour here"
            onPointerMove={(event) => setSpot(spotOf(event))}
            onKeyDown={steer}
            onClick={(event) => onPick(colorAt(image, event.detail > 0 ? spotOf(event) : spot))}
          >
            <span
              className="drape-check-loupe"
              style={{ left: `${spot[0] * 100}%`, top: `${spot[1] * 100}%`, color: cssColor(colorAt(image, spot)) }}
            />
          </button>
        )}
      </div>
    </div>
  )
}
