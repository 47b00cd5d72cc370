import { X } from 'lucide-react'
import { createRef, type ReactNode } from 'react'
import { create } from 'zustand'
import { describeProblem, toProblem } from '../../shared/errors'
import { useWorkspace } from '../state/workspace'
import { Button } from './button'
import { isDialogOpen } from './dialog'
import { withShortPaths } from './format'
import { Notice, type Tone } from './states'
import './toasts.css'

interface Toast {
  tone: Tone
  title?: string
  text: string
  action?: { label: string; run(): unknown }
}

const SHOWN_MS = 6000
/** How long a toast stays if it is an error or offers an action. */
const LONG_MS = 15_000
const MOST_SHOWN = 3

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }))
const region = createRef<HTMLElement>()

function dismiss(isDone: (toast: Toast) => boolean): void {
  const { toasts } = useToasts.getState()
  if (toasts.some(isDone)) useToasts.setState({ toasts: toasts.filter((toast) => !isDone(toast)) })
}

const keyOf = ({ title, text }: Toast): string => title ?? text

/** A toast waits while it is being read or used, and while a dialog hides it. */
function dismissLater(toast: Toast, ms: number): void {
  setTimeout(() => {
    if (!useToasts.getState().toasts.includes(toast)) return
    if (region.current?.matches(':hover, :focus-within') || isDialogOpen()) dismissLater(toast, SHOWN_MS)
    else dismiss((other) => other === toast)
  }, ms)
}

/** A passing notice, which replaces an earlier one of the same title. It lies under any open dialog. */
export function showToast(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => keyOf(other) !== keyOf(toast)), toast].slice(-MOST_SHOWN),
  }))
  dismissLater(toast, toast.tone === 'bad' || toast.action ? LONG_MS : SHOWN_MS)
}

/** For an error with no place of its own. A promise that nobody awaits ends up here without any code. */
export function showError(error: unknown): void {
  showToast({ tone: 'bad', text: withShortPaths(describeProblem(toProblem(error))) })
}

/** Takes errors off the screen once the artist has moved on from them: by an edit, a save, a run or another garment. */
export function clearErrors(): void {
  dismiss(({ tone }) => tone === 'bad')
}

useWorkspace.subscribe(({ workspace, current }, before) => {
  if (before.workspace && workspace !== before.workspace) dismiss(() => true)
  else if (before.current && current !== before.current) clearErrors()
})

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts)
  return (
    <section ref={region} className="toasts stack" aria-label="Notices" aria-live="polite">
      {toasts.map((toast) => (
        <ToastNotice key={keyOf(toast)} toast={toast} />
      ))}
    </section>
  )
}

function ToastNotice({ toast }: { toast: Toast }): ReactNode {
  const { tone, title, text, action } = toast
  const close = (): void => dismiss((other) => other === toast)
  function act(): void {
    close()
    action?.run()
  }
  const actions = (
    <>
      {action && <Button onPress={act}>{action.label}</Button>}
      <Button variant="quiet" className="icon-button" icon={X} aria-label="Dismiss" onPress={close} />
    </>
  )
  return <Notice {...{ tone, title, actions }}>{text}</Notice>
}
