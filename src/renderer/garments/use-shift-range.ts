import { type DOMAttributes, type SyntheticEvent, useRef } from 'react'

interface ShiftRange {
  /** For an element around the list. */
  props: DOMAttributes<HTMLElement>
  /** While this holds, the list's own report of its selection is to be ignored. */
  isRanging(): boolean
}

/**
 * Reports the row that a click or an arrow key reaches with Shift held. React Aria would extend its selection from the
 * last click alone, and a garment is also selected by a new window, a rename or a click on its set.
 */
export function useShiftRange(onRange: (key: string) => void): ShiftRange {
  const input = useRef<'pointer' | 'keys'>(undefined)
  function report({ target }: SyntheticEvent): void {
    const key = (target as Element).closest<HTMLElement>('[role="row"]')?.dataset.key
    if (key) onRange(key)
  }
  return {
    isRanging: () => input.current !== undefined,
    props: {
      onPointerDownCapture(event) {
        input.current = event.shiftKey ? 'pointer' : undefined
        if (event.shiftKey) report(event)
      },
      onKeyDownCapture(event) {
        input.current = event.shiftKey && /^(Arrow|Home|End|Page)/.test(event.key) ? 'keys' : undefined
      },
      onKeyUpCapture(event) {
        if (event.key === 'Shift') input.current = undefined
      },
      onFocusCapture(event) {
        if (input.current === 'keys') report(event)
      },
    },
  }
}
