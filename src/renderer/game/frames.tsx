import { CircleX, Eye, ImageOff } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import type { GameView } from '../../shared/api/game'
import { counted } from '../../shared/counted'
import { awaitsBlessing, verifyMetrics } from '../../shared/game'
import { useLoaded } from '../api/use-loaded'
import { Button } from '../ui/button'
import { showDialog } from '../ui/dialog'
import { Picture } from '../ui/picture'
import { Notice } from '../ui/states'
import { gameClient } from './client'
import { FrameReview, frameLabel } from './frame-review'

interface FramesProps {
  configPath: string
  view: GameView
  isStale: boolean
}

/** The latest capture, and the way from it to a blessing. */
export function Frames({ configPath, view: { reports, captureId }, isStale }: FramesProps): ReactNode {
  const report = reports.g6
  const metrics = report && verifyMetrics(report)
  if (!report || !metrics || isStale || metrics.capture.frames.length === 0) return null
  const { capture } = metrics
  const failed = new Set(report.failures.map(({ picture }) => picture))
  const firstFailed = capture.frames.findIndex(({ picture }) => failed.has(picture))
  const review = (first: number): void =>
    showDialog((close) => <FrameReview {...{ configPath, captureId, report, metrics, first }} onClose={close} />)
  return (
    <>
      {awaitsBlessing(capture) && (
        <Notice tone="warn" title={capture.mode === 'diff' ? 'Some frames have no baseline' : 'No baseline yet'}>
          <p>Look at every frame, then bless them. Later runs are held to whatever you bless, a fault included.</p>
        </Notice>
      )}
      <ul className="game-frames">
        {capture.frames.map(({ name, picture }, index) => (
          <li key={name}>
            <Aria.Button
              className="game-frame"
              data-failed={failed.has(picture) || undefined}
              onPress={() => review(index)}
            >
              <Thumbnail {...{ configPath, captureId, name }} />
              <span className="row small">
                {failed.has(picture) && <CircleX role="img" aria-label="Differs" />}
                <span className="ellipsis">{frameLabel(name)}</span>
              </span>
            </Aria.Button>
          </li>
        ))}
      </ul>
      <Button
        icon={Eye}
        variant={awaitsBlessing(capture) || !report.pass ? 'primary' : 'normal'}
        onPress={() => review(Math.max(0, firstFailed))}
      >
        {`Review ${counted(capture.frames.length, 'frame')}…`}
      </Button>
    </>
  )
}

function Thumbnail(frame: { configPath: string; captureId: string; name: string }): ReactNode {
  const { value, problem } = useLoaded(() => gameClient.thumbnail(frame), frame.captureId + frame.name)
  return <span className="game-picture">{value ? <Picture bytes={value} alt="" /> : problem && <ImageOff />}</span>
}
