import type { ReactNode } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { frameName, STEP_NAMES } from '../../shared/plain-names'
import type { GateReport } from '../../shared/reports'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { Dialog, showDialog } from '../ui/dialog'
import { Picture } from '../ui/picture'
import { showFailure, viewportClient } from '../viewport/store'

type Props = GarmentProps & { report: GateReport }

/** A gate's pictures. One of a failing frame leads to that frame in 3D, and any other opens large. */
export function Pictures({ garment, report }: Props): ReactNode {
  const paths = report.artifacts.filter((path) => /\.(png|jpe?g)$/i.test(path))
  if (paths.length === 0) return null
  return (
    <div className="qc-pictures">
      {paths.map((path) => (
        <GatePicture key={path} garment={garment} report={report} path={path} />
      ))}
    </div>
  )
}

function GatePicture({ garment: { configPath }, report, path }: Props & { path: string }): ReactNode {
  const bytes = useLoaded(() => viewportClient.picture({ configPath, path }), `${configPath} ${path}`, report).value
  if (!bytes) return null
  const failure = report.failures.find(({ picture, at }) => picture === path && at)
  const title = failure?.frame ? frameName(failure.frame) : STEP_NAMES[report.gate]
  const enlarge = (): void =>
    showDialog((close) => (
      <Dialog title={title} width={760} onClose={close}>
        <Picture bytes={bytes} alt={title} className="qc-large" />
      </Dialog>
    ))
  return (
    <AriaButton onPress={() => (failure ? showFailure(report, failure) : enlarge())}>
      <Picture bytes={bytes} alt="" />
      <span className="ellipsis muted small">{title}</span>
    </AriaButton>
  )
}
