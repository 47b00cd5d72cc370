import { Plug, RotateCw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Installation } from '../../shared/md-bridge'
import { useAction } from '../api/use-action'
import { settingsClient, useSettings } from '../state/settings'
import { Button, CopyButton } from '../ui/button'
import { NumberField } from '../ui/fields'
import { Notice, ProblemNotice } from '../ui/states'
import { BRIDGE_LOOKS, mdClient, pingBridge, useBridge } from './store'

export default function MdSettings(): ReactNode {
  const { status } = useBridge()
  const port = useSettings((settings) => settings.mdBridgePort)
  const [installation, setInstallation] = useState<Installation>()
  const install = useAction(async () => setInstallation(await mdClient.install()))
  const ping = useAction(pingBridge)
  return (
    <>
      <p className="muted">
        A plug-in lets Garment Studio sew and drape patterns in Marvelous Designer. The built-in drape does not need it.
      </p>
      {status && (
        <Notice tone={BRIDGE_LOOKS[status.state].tone} title={status.detail}>
          {status.instruction && <p>{status.instruction}</p>}
          {status.mdVersion && (
            <p className="muted">
              Marvelous Designer {status.mdVersion}, plug-in version {status.pluginVersion}
            </p>
          )}
        </Notice>
      )}
      <div className="row">
        <Button icon={Plug} isPending={install.isPending} onPress={() => install.start()}>
          Install plug-in
        </Button>
        <Button icon={RotateCw} isPending={ping.isPending} onPress={() => ping.start()}>
          Check now
        </Button>
      </div>
      {install.problem && <ProblemNotice problem={install.problem} />}
      {installation && status?.state !== 'ready' && (
        <Notice
          tone={installation.isRegistered ? 'good' : 'warn'}
          title={installation.isRegistered ? 'Installed' : "Installed, but not in MD's menu yet"}
          actions={<CopyButton label="Copy the plug-in's path" text={() => installation.scriptPath} />}
        >
          <p>{installation.instruction}</p>
        </Notice>
      )}
      <NumberField
        label="Bridge port"
        description="Only this computer can reach it. A change applies when you next click the plug-in."
        placeholder="Any free port"
        min={1}
        max={65_535}
        whole
        value={port}
        onChange={(mdBridgePort) => settingsClient.update({ mdBridgePort })}
      />
    </>
  )
}
