import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '../../shared/counted'
import { ADDON_FAULTS, ADDON_FOLDER, type AddonStatus, addonAdvice } from '../../shared/game'
import { useAction } from '../api/use-action'
import { Button } from '../ui/button'
import { Fold } from '../ui/fold'
import { Badge, Notice, ProblemNotice, type Tone } from '../ui/states'
import { showToast } from '../ui/toasts'
import { gameClient } from './client'

const LOOKS: Record<AddonStatus['state'], { label: string; tone: Tone; action?: string }> = {
  missing: { label: 'Not installed', tone: 'neutral', action: 'Install the add-on' },
  incomplete: { label: 'Files missing', tone: 'bad', action: 'Repair the add-on' },
  'too-old': { label: 'Too old', tone: 'bad', action: 'Update the add-on' },
  changed: { label: 'Differs from ours', tone: 'warn', action: 'Update the add-on' },
  current: { label: 'Installed', tone: 'good' },
  newer: { label: 'Installed', tone: 'good' },
}

interface AddonSectionProps {
  configPath: string
  addon: AddonStatus
  isBusy: boolean
  onInstalled(): void
}

export function AddonSection({ configPath, addon, isBusy, onInstalled }: AddonSectionProps): ReactNode {
  const install = useAction(async () => {
    const { kept } = await gameClient.installAddon({ configPath })
    if (kept.length > 0)
      showToast({
        tone: 'neutral',
        text: `Kept ${counted(kept.length, 'replaced file')} in ${ADDON_FOLDER}/.replaced.`,
      })
    onInstalled()
  })
  const { label, tone, action } = LOOKS[addon.state]
  return (
    <section className="stack" aria-label="Godot add-on">
      <div className="row">
        <h3 className="grow">Godot add-on</h3>
        <Badge tone={tone}>{label}</Badge>
      </div>
      {install.problem && <ProblemNotice problem={install.problem} />}
      {addon.oldGodot && (
        <Notice tone="warn">{`The add-on needs Godot 4.4 or later. The game is on ${addon.oldGodot}.`}</Notice>
      )}
      <p className="muted">It plays corrective shapes, sliders and swinging cloth in the game.</p>
      <Fold title="For the programmer">
        <p className="muted selectable">
          {ADDON_FAULTS[addon.state] ? `Installing writes only to ${ADDON_FOLDER}.` : addonAdvice(addon)}
        </p>
      </Fold>
      {action && (
        <Button icon={Download} isDisabled={isBusy} onPress={() => install.start()}>
          {action}
        </Button>
      )}
    </section>
  )
}
