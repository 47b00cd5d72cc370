import { RotateCw, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { TOOL_PATHS, type ToolPathId } from '../../shared/settings'
import { TOOLS } from '../../shared/tools'
import { useAction } from '../api/use-action'
import { settingsClient, useSettings } from '../state/settings'
import { Button, IconButton } from '../ui/button'
import { Fold } from '../ui/fold'
import { Badge } from '../ui/states'
import { STATE_LOOKS, shortVersion, toolsClient, useTool } from './store'

export default function ToolSettings(): ReactNode {
  const search = useAction(() => toolsClient.searchAgain())
  return (
    <>
      <div className="row">
        <p className="muted grow">
          A mesh becomes a checked GLB without any of these. Each is found by itself unless you choose it.
        </p>
        <Button icon={RotateCw} isPending={search.isPending} onPress={() => search.start()}>
          Look again
        </Button>
      </div>
      {TOOL_PATHS.map((id) => (
        <ToolRow key={id} id={id} />
      ))}
    </>
  )
}

function ToolRow({ id }: { id: ToolPathId }): ReactNode {
  const chosen = useSettings((settings) => settings.tools[id])
  const tool = useTool(id)
  const { name, unlocks, howToGet, otherWays } = TOOLS[id]
  const path = tool?.path ?? chosen
  const look = tool && STATE_LOOKS[tool.state]
  const help = [unlocks, tool?.state === 'missing' && howToGet]
  const details = [
    tool?.source && `Named by ${tool.source}.`,
    tool?.state !== 'unusable' && tool?.detail,
    otherWays && `${otherWays} can name it too.`,
  ].filter(Boolean)
  return (
    <section className="field" aria-label={name}>
      <div className="row">
        <strong>{name}</strong>
        {look && <Badge tone={look.tone}>{shortVersion(tool.version) ?? look.label}</Badge>}
      </div>
      <div className="row">
        <div className="input">
          <span className={`ellipsis ${path ? 'selectable' : 'muted'}`} title={path}>
            {path ?? (tool ? 'Not found' : 'Looking…')}
          </span>
        </div>
        {chosen && (
          <IconButton
            icon={X}
            label={`Find ${name} automatically`}
            onPress={() => settingsClient.clearTool({ tool: id })}
          />
        )}
        <Button aria-label={`Choose ${name}`} onPress={() => settingsClient.chooseTool({ tool: id })}>
          Choose…
        </Button>
      </div>
      <p className="field-help selectable">{help.filter(Boolean).join(' ')}</p>
      {tool?.state === 'unusable' && <p className="field-error selectable">{tool.detail}</p>}
      {details.length > 0 && (
        <Fold title="Details">
          <p className="field-help selectable">{details.join(' ')}</p>
        </Fold>
      )}
    </section>
  )
}
