import { WandSparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import type { OutfitResult } from '../../shared/api/outfit'
import { counted } from '../../shared/counted'
import { failureText, frameName } from '../../shared/plain-names'
import type { LayerFigures } from '../../shared/reports'
import { Button } from '../ui/button'
import { Fold } from '../ui/fold'
import { inPlainWords } from '../ui/format'
import { Picture } from '../ui/picture'
import { Badge, Notice } from '../ui/states'

const MOST_LISTED = 20

const area = (cm2: number): string => `${cm2.toFixed(1)} cm²`

interface OutfitResultsProps extends OutfitResult {
  /** For two configs, by their places in the outfit: the action that fits the outer over the inner. */
  fitOver(outer: number, inner: number): (() => void) | undefined
  isFitting: boolean
}

export function OutfitResults({ report, pictures, fitOver, isFitting }: OutfitResultsProps): ReactNode {
  const { failures, metrics } = report
  const texts = failures.map(
    ({ part, frame, ...failure }) =>
      `${[part, frame && frameName(frame)].filter(Boolean).join(', ')}: ${failureText(failure)}`,
  )
  const drawn = report.artifacts.map((path) => ({
    path,
    text: texts[failures.findIndex(({ picture }) => picture === path)],
  }))
  return (
    <section className="stack" aria-label="Result">
      <Notice
        tone={report.pass ? 'good' : 'bad'}
        title={`The outfit ${report.pass ? 'passes' : 'fails'} over ${metrics.per_frame.length} poses`}
      >
        {texts.length > 0 && <p>{texts[0]}</p>}
        {texts.length > 1 && (
          <Fold title={counted(texts.length - 1, 'other fault')}>
            {texts.slice(1, MOST_LISTED).map((text) => (
              <p key={text}>{text}</p>
            ))}
            {texts.length > MOST_LISTED && <p className="muted">And {texts.length - MOST_LISTED} more.</p>}
          </Fold>
        )}
      </Notice>
      {metrics.layers.filter(isCrossing).map((pair) => {
        const fit = fitOver(metrics.garments.indexOf(pair.outer), metrics.garments.indexOf(pair.inner))
        return (
          <div key={`${pair.inner}\n${pair.outer}`} className="stack outfit-advice">
            <p className="muted">{adviceOn(pair, fit !== undefined)}</p>
            {fit && (
              <Button icon={WandSparkles} isPending={isFitting} onPress={fit}>
                Fit {pair.outer} over {pair.inner}
              </Button>
            )}
          </div>
        )
      })}
      {metrics.layers.length > 0 && <LayerTable layers={metrics.layers} />}
      {report.warnings?.map((warning) => (
        <Notice key={warning} tone="warn">
          <p>{inPlainWords(warning)}</p>
        </Notice>
      ))}
      <div className="outfit-pictures">
        {drawn.map(({ path, text }) => (
          <figure key={path}>
            <Picture bytes={pictures[path]} alt="The fault, painted red" />
            <figcaption className="muted small">{text}</figcaption>
          </figure>
        ))}
      </div>
    </section>
  )
}

const isCrossing = (pair: LayerFigures): boolean => pair.worst_cm2 > pair.max_cm2

function adviceOn({ inner, outer, rest_cm2, max_cm2 }: LayerFigures, canFit: boolean): string {
  const when = rest_cm2 > max_cm2 ? 'even standing still' : 'only in motion'
  const remedy = canFit
    ? `Fitting ${outer} over it makes room. If that is done already, turn on Corrective shapes in the Config tab.`
    : `Make a garment of each, and then ${outer} can be fitted over ${inner}.`
  return `${inner} shows through ${outer} ${when}. ${remedy}`
}

function LayerTable({ layers }: { layers: LayerFigures[] }): ReactNode {
  return (
    <table className="table" aria-label="Cloth through cloth">
      <thead>
        <tr>
          {['Inner', 'Through', 'At rest', 'Mean', 'Worst'].map((title) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {layers.map((pair) => (
          <tr key={`${pair.inner}\n${pair.outer}`}>
            <td>{pair.inner}</td>
            <td>{pair.outer}</td>
            <td>{area(pair.rest_cm2)}</td>
            <td>{area(pair.mean_cm2)}</td>
            <td>
              <Badge tone={isCrossing(pair) ? 'bad' : 'good'}>{area(pair.worst_cm2)}</Badge>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}
