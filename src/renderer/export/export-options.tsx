import type { ReactNode } from 'react'
import { useConfigEditor } from '../config-editor/store'
import { showPanel } from '../shell/define-plugin'
import { Button } from '../ui/button'
import { Checkbox, Switch } from '../ui/fields'
import { withShortPaths } from '../ui/format'
import { applyEdits } from '../viewport/edits'

const USUAL_SHARES = [0.5, 0.25, 0.1]

const largestFirst = (shares: number[]): number[] => [...new Set(shares)].sort((a, b) => b - a)

/** The config's choices of further files. */
export function ExportOptions(): ReactNode {
  const config = useConfigEditor((editor) => editor.config)
  if (!config) return null
  if (!config.export) {
    return (
      <>
        <p className="muted">Export is not set up, so the files stay in the garment's work folder.</p>
        <Button onPress={() => showPanel('config')}>Set it up in Config</Button>
      </>
    )
  }
  const { lods = [], hide_body = false, out_dir } = config.export
  function setLevel(share: number, isOn: boolean): void {
    const shares = isOn ? largestFirst([...lods, share]) : lods.filter((other) => other !== share)
    applyEdits([{ path: ['export', 'lods'], value: shares.length > 0 ? shares : undefined }])
  }
  return (
    <>
      <h3 className="eyebrow">Levels of detail</h3>
      <div className="row wrap">
        {largestFirst([...USUAL_SHARES, ...lods]).map((share) => (
          <Checkbox key={share} isSelected={lods.includes(share)} onChange={(isOn) => setLevel(share, isOn)}>
            {share.toLocaleString('en', { style: 'percent', maximumFractionDigits: 1 })}
          </Checkbox>
        ))}
      </div>
      <Switch isSelected={hide_body} onChange={(value) => applyEdits([{ path: ['export', 'hide_body'], value }])}>
        Hide covered skin
      </Switch>
      <p className="muted selectable">Output folder: {withShortPaths(out_dir)}</p>
    </>
  )
}
