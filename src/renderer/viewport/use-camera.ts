import { type DOMAttributes, type PointerEvent, useEffect, useEffectEvent, useRef, useState } from 'react'
import { between, HOME, type Orbit, panned, turned, type ViewSize, zoomed } from './orbit'

const FLIGHT_MS = 260
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4
const KEY_PIXELS = 24
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
}
const ZOOM_KEYS: Record<string, number> = { '+': 0.8, '=': 0.8, '-': 1.25 }
/** Front, side and back. */
const SIDE_KEYS: Record<string, number> = { 1: 0, 2: Math.PI / 2, 3: Math.PI }

export const CAMERA_HELP =
  'Drag or press the arrows to orbit, with Shift to pan. Scroll, + and - zoom. 1, 2 and 3 show the front, side and back.'

/** An orbit camera under mouse, pen and keyboard. It flies to `goal` whenever that is a new object. */
export function useCamera(
  goal: Orbit | undefined,
  size: ViewSize | undefined,
  onClick: (event: PointerEvent) => void,
): { orbit: Orbit; handlers: DOMAttributes<HTMLElement> } {
  const [placed, setOrbit] = useState(goal)
  const orbit = placed ?? HOME
  const flight = useRef(0)
  const press = useRef<{ x: number; y: number; travel: number }>(undefined)

  const flyTo = useEffectEvent((to: Orbit) => {
    if (!placed || matchMedia('(prefers-reduced-motion: reduce)').matches) return setOrbit(to)
    const startMs = performance.now()
    const step = (): void => {
      const share = Math.min(1, (performance.now() - startMs) / FLIGHT_MS)
      setOrbit(between(placed, to, share * share * (3 - 2 * share)))
      if (share < 1) flight.current = requestAnimationFrame(step)
    }
    step()
  })
  useEffect(() => {
    if (goal) flyTo(goal)
    return () => cancelAnimationFrame(flight.current)
  }, [goal])

  function move(change: (from: Orbit) => Orbit): void {
    cancelAnimationFrame(flight.current)
    setOrbit((from = HOME) => change(from))
  }

  function drag(across: number, down: number, pans: boolean): void {
    move((from) => (pans && size ? panned(from, size, across, down) : turned(from, across, down)))
  }

  const handlers: DOMAttributes<HTMLElement> = {
    onPointerDown(event) {
      event.currentTarget.setPointerCapture(event.pointerId)
      press.current = { x: event.clientX, y: event.clientY, travel: 0 }
    },
    onPointerMove({ clientX: x, clientY: y, shiftKey, buttons }) {
      if (!press.current || buttons === 0) return
      const [across, down] = [x - press.current.x, y - press.current.y]
      press.current = { x, y, travel: press.current.travel + Math.hypot(across, down) }
      if (press.current.travel >= CLICK_PIXELS) drag(across, down, shiftKey || buttons > 1)
    },
    onPointerUp(event) {
      if (press.current && press.current.travel < CLICK_PIXELS && event.button === 0) onClick(event)
      press.current = undefined
    },
    onWheel: ({ deltaY }) => move((from) => zoomed(from, Math.exp(deltaY / 700))),
    onContextMenu: (event) => event.preventDefault(),
    onKeyDown(event) {
      const { key } = event
      if (event.ctrlKey || event.metaKey || event.altKey) return
      if (key in ARROWS) drag(ARROWS[key][0] * KEY_PIXELS, ARROWS[key][1] * KEY_PIXELS, event.shiftKey)
      else if (key in ZOOM_KEYS) move((from) => zoomed(from, ZOOM_KEYS[key]))
      else if (key in SIDE_KEYS) move((from) => ({ ...from, azimuth: SIDE_KEYS[key], elevation: 0 }))
      else return
      event.preventDefault()
    },
  }
  return { orbit, handlers }
}
