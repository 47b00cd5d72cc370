import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { describeProblem, toProblem } from '../../shared/errors'
import { Button } from './button'
import { Notice, type Tone } from './states'
import './toasts.css'

interface Toast {
  tone: Tone
  title?: string
  text: string
}

const SHOWN_MS = 6000
const MOST_SHOWN = 3

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }))

function dismiss(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== toast) }))
}

/** A passing notice, which replaces an earlier one of the same title. A `bad` one stays until it is dismissed. */
export function showToast(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => (other.title ?? other.text) !== (toast.title ?? toast.text)), toast].slice(
      -MOST_SHOWN,
    ),
  }))
  if (toast.tone !== 'bad') setTimeout(() => dismiss(toast), SHOWN_MS)
}

/** For an error with no place of its own. A promise that nobody awaits ends up here without any code. */
export function showError(error: unknown): void {
  showToast({ tone: 'bad', text: describeProblem(toProblem(error)) })
}

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts)
  return (
    <section className="toasts stack" aria-label="Notices" aria-live="polite" data-react-aria-top-layer>
      {toasts.map((toast) => (
        <Notice
          key={toast.title ?? toast.text}
          tone={toast.tone}
          title={toast.title}
          actions={
            <Button
              variant="quiet"
              className="icon-button"
              icon={X}
              aria-label="Dismiss"
              onPress={() => dismiss(toast)}
            />
          }
        >
          {toast.text}
        </Notice>
      ))}
    </section>
  )
}
