import { type CSSProperties, type ReactNode, useRef } from 'react'

const KEY_STEPS: Record<string, number> = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 }

interface HandleProps {
  label: string
  className: string
  style: CSSProperties
  value: number
  range: [number, number]
  /** What an arrow key adds. */
  step: number
  /** How far the handle moves on screen, across and down, when its value rises by one. */
  pixelsPerUnit: [number, number]
  /** `isFinal` is false until the handle is let go. */
  onChange(value: number, isFinal: boolean): void
  children?: ReactNode
}

/** Something over the 3D view that is dragged along a line, or moved with the arrow keys. */
export function Handle({
  label,
  value,
  range: [least, most],
  step,
  pixelsPerUnit,
  onChange,
  ...shown
}: HandleProps): ReactNode {
  const grip = useRef<{ x: number; y: number; value: number }>(undefined)
  const change = (to: number, isFinal: boolean): void => onChange(Math.min(most, Math.max(least, to)), isFinal)

  function follow({ clientX, clientY }: { clientX: number; clientY: number }, isFinal: boolean): void {
    if (!grip.current) return
    const [across, down] = pixelsPerUnit
    const along = (clientX - grip.current.x) * across + (clientY - grip.current.y) * down
    change(grip.current.value + along / Math.max(1, across * across + down * down), isFinal)
    if (isFinal) grip.current = undefined
  }

  return (
    <div
      {...shown}
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuenow={value}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId)
        grip.current = { x: event.clientX, y: event.clientY, value }
      }}
      onPointerMove={(event) => follow(event, false)}
      onPointerUp={(event) => follow(event, true)}
      onLostPointerCapture={() => {
        grip.current = undefined
      }}
      onKeyDown={(event) => {
        if (!(event.key in KEY_STEPS)) return
        event.preventDefault()
        change(value + KEY_STEPS[event.key] * step * (event.shiftKey ? 5 : 1), true)
      }}
    />
  )
}
