/** How the app says that something is empty, busy, fine or wrong. */
import { CircleCheck, CircleX, Info, LoaderCircle, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react'
import { type ReactNode, Suspense } from 'react'
import { ProgressBar } from 'react-aria-components'
import { ErrorBoundary } from 'react-error-boundary'
import { type Problem, toProblem } from '../../shared/errors'
import { Button } from './button'
import { Fold } from './fold'
import { inPlainWords, withShortPaths } from './format'
import './states.css'

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad'

const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleX,
}

interface BadgeProps {
  tone?: Tone
  icon?: LucideIcon
  children: ReactNode
}

export function Badge({ tone = 'neutral', icon: Icon, children }: BadgeProps): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon className={Icon === LoaderCircle ? 'spin' : undefined} />}
      {children}
    </span>
  )
}

interface NoticeProps {
  tone?: Tone
  icon?: LucideIcon
  title?: string
  actions?: ReactNode
  children?: ReactNode
}

export function Notice({ tone = 'neutral', icon, title, actions, children }: NoticeProps): ReactNode {
  const Icon = icon ?? TONE_ICONS[tone]
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon />
      <div className="stack grow selectable">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {actions}
    </div>
  )
}

/** What is wrong, where, and what to do about it. If that names keys of the config, they are in a fold. */
export function ProblemNotice({ problem, ...notice }: { problem: Problem } & NoticeProps): ReactNode {
  // A refusal of the wardrobe has its code as its place.
  const code = 'code' in problem ? problem.place : undefined
  const where = [problem.file, !code && problem.place].filter(Boolean).join(', ')
  const exact = withShortPaths(`${problem.message} ${problem.fix ?? ''}`)
  const plain = inPlainWords(exact)
  return (
    <Notice tone="bad" {...notice}>
      <p>{plain}</p>
      {where && <p className="muted small">{inPlainWords(where)}</p>}
      {(code || plain !== exact) && <Fold title="Details">{code ?? exact}</Fold>}
    </Notice>
  )
}

interface EmptyStateProps {
  icon: LucideIcon
  title: string
  actions?: ReactNode
  children?: ReactNode
}

export function EmptyState({ icon: Icon, title, actions, children }: EmptyStateProps): ReactNode {
  return (
    <div className="empty-state">
      <Icon />
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  )
}

export function Busy({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div className="empty-state busy" role="status">
      <LoaderCircle className="spin" />
      <p className="muted">{label}</p>
    </div>
  )
}

export function Progress({ label, fraction }: { label: string; fraction: number }): ReactNode {
  return (
    <ProgressBar className="progress" aria-label={label} value={fraction * 100}>
      <div style={{ width: `${fraction * 100}%` }} />
    </ProgressBar>
  )
}

interface BoundaryProps {
  name: string
  /** The content gets another try when this changes. */
  resetKey?: unknown
  children: ReactNode
}

/** Keeps a panel's crash, and the wait for its code, to that panel. */
export function Boundary({ name, resetKey, children }: BoundaryProps): ReactNode {
  return (
    <ErrorBoundary
      resetKeys={[resetKey]}
      fallbackRender={({ error, resetErrorBoundary }) => (
        <EmptyState
          icon={TriangleAlert}
          title={`${name} stopped working`}
          actions={
            <Button icon={RotateCw} onPress={() => resetErrorBoundary()}>
              Try again
            </Button>
          }
        >
          {toProblem(error).message}
        </EmptyState>
      )}
    >
      <Suspense fallback={<Busy />}>{children}</Suspense>
    </ErrorBoundary>
  )
}
