import { Crosshair, WandSparkles } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { type Fault, isGape, type Remedy } from '../../shared/advice'
import { failureText, frameName } from '../../shared/plain-names'
import { frameMetricsOf, penetrationMetrics } from '../../shared/qc-figures'
import type { GateFailure, GateReport } from '../../shared/reports'
import { describeSliders } from '../../shared/sliders'
import { Button } from '../ui/button'
import { Fold } from '../ui/fold'
import { inPlainWords } from '../ui/format'
import { applyEdits } from '../viewport/edits'
import { canShowFailure, isSameFailure, showFailure, useView } from '../viewport/store'

const FIRST_SHOWN = 3
const MORE_SHOWN = 50

/** One fault: what is wrong, what to try, and the frames that show it, worst first. */
export function FaultCard({ report, fault }: { report: GateReport; fault: Fault }): ReactNode {
  const [count, setCount] = useState(FIRST_SHOWN)
  const [best, ...others] = fault.remedies
  const hidden = fault.failures.length - count
  return (
    <article className="fault stack">
      <div className="selectable">
        <h4>{fault.title}</h4>
        <p className="muted">{fault.explanation}</p>
      </div>
      <ul aria-label="Failures">
        {fault.failures.slice(0, count).map((failure) => (
          <li key={`${failure.frame} ${failure.detail}`}>
            <FailureRow report={report} failure={failure} />
          </li>
        ))}
        {hidden > 0 && (
          <li>
            <Button variant="quiet" className="muted" onPress={() => setCount(count + MORE_SHOWN)}>
              Show {Math.min(hidden, MORE_SHOWN)} more
            </Button>
          </li>
        )}
      </ul>
      <ul className="stack remedies" aria-label="What to try">
        <RemedyItem remedy={best} />
      </ul>
      {others.length > 0 && (
        <Fold title="More to try">
          <ul className="stack remedies">
            {others.map((remedy) => (
              <RemedyItem key={remedy.text} remedy={remedy} />
            ))}
          </ul>
        </Fold>
      )}
    </article>
  )
}

function RemedyItem({ remedy: { text, fix } }: { remedy: Remedy }): ReactNode {
  return (
    <li className="stack">
      <span>{text}</span>
      {fix && (
        <Button icon={WandSparkles} onPress={() => applyEdits(fix.edits)}>
          {fix.label}
        </Button>
      )}
    </li>
  )
}

/** The two figures that matter, which fit on the row. The chosen row has the gate's own words. */
function inBrief(report: GateReport, failure: GateFailure): string | undefined {
  const { frame = '', part, rule, sliders } = failure
  // The frame's figures are with the shapes on and the sliders at zero.
  if (sliders) return describeSliders(sliders)
  if (failure.without_correctives) return undefined
  const figures = frameMetricsOf(report).get(frame)?.parts[part]
  const limits = penetrationMetrics(report)?.limits
  if (!figures || !limits || isGape({ rule })) return undefined
  const vertices = limits.count === 'all' ? figures.verts : figures.visible_verts
  const size =
    figures.poke_cm2 > limits.max_poke_cm2
      ? `${figures.poke_cm2.toFixed(1)} cm²`
      : `${vertices} ${vertices === 1 ? 'vertex' : 'vertices'}`
  return `${size}, ${figures.max_depth_mm.toFixed(0)} mm in`
}

function FailureRow({ report, failure }: { report: GateReport; failure: GateFailure }): ReactNode {
  const isShown = useView((view) => isSameFailure(failure, view.failure))
  const title = failure.frame === undefined ? failure.part : frameName(failure.frame)
  const detail = inPlainWords(failureText(failure))
  if (!canShowFailure(report, failure)) {
    return (
      <p className="selectable">
        <strong>{title}</strong> {detail}
      </p>
    )
  }
  return (
    <AriaButton className="failure row" aria-pressed={isShown} onPress={() => showFailure(report, failure)}>
      <Crosshair />
      <strong>{title}</strong>
      <span className={`muted small ${failure.frame && !isShown ? 'ellipsis' : ''}`}>
        {(!isShown && inBrief(report, failure)) || detail}
      </span>
    </AriaButton>
  )
}
