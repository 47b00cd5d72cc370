import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import './fold.css'

/** Keeps what few people need one click away. */
export function Fold({ title, isOpen, children }: { title: string; isOpen?: boolean; children: ReactNode }): ReactNode {
  return (
    <details className="fold" open={isOpen}>
      <summary className="row muted">
        <ChevronRight />
        {title}
      </summary>
      <div className="stack">{children}</div>
    </details>
  )
}
