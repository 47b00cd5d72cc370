import type { ReactNode } from 'react'
import { SCORE_LABELS } from '../../shared/wardrobe/looks'
import type { ScoreBreakdown } from '../../shared/wardrobe/records'
import { Progress } from '../ui/states'
import { useWardrobe } from './store'

/** The score of the look on the stage. Each line opens to its reason. */
export function ScoreCard(): ReactNode {
  const { look, progress } = useWardrobe()
  const outfit = look?.views.find((view) => view.outfit.score_breakdown)?.outfit
  if (progress || !outfit?.score_breakdown) return null
  return (
    <section className="score-card" aria-label="Score">
      <div className="row">
        <h2 className="eyebrow grow">This look's score</h2>
        <p className="numeric muted">
          <strong>{outfit.score}</strong> / 100
        </p>
      </div>
      {Object.entries(outfit.score_breakdown).map(([part, { points, max, reason }]) => (
        <details key={part}>
          <summary title={reason}>
            {SCORE_LABELS[part as keyof ScoreBreakdown]}
            <span aria-hidden>
              <Progress label={part} fraction={points / max} />
            </span>
            <span className="numeric muted small">
              {points}/{max}
            </span>
          </summary>
          <p className="muted small">{reason}</p>
        </details>
      ))}
    </section>
  )
}
