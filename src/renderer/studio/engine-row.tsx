import { Columns2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { saveEdits } from '../state/unsaved'
import { Button } from '../ui/button'
import { showDialog } from '../ui/dialog'
import { ProblemNotice } from '../ui/states'
import { studioClient } from './client'
import { ComparisonDialog } from './comparison-dialog'

/** Shown for a garment that the studio's own scripts make. */
export function EngineRow({ garment: { configPath, name, revision } }: GarmentProps): ReactNode {
  const [revoked, setRevoked] = useState(0)
  const { value } = useLoaded(() => studioClient.engine({ configPath }), configPath, `${revision} ${revoked}`)
  const compare = useAction(async () => {
    await saveEdits()
    const comparison = await studioClient.compare({ configPath })
    if (comparison) showDialog((close) => <ComparisonDialog {...{ configPath, name, comparison }} onClose={close} />)
  })
  if (!value?.isStudio) return null
  return (
    <section className="stack" aria-label="Engine">
      <div className="row">
        <div className="grow">
          <div className="row">
            <strong>Made by the studio's scripts</strong>
            <code className="muted">garment_pipeline.py</code>
          </div>
          <p className="muted">See what the built-in engine makes of it. Nothing is shipped.</p>
        </div>
        {value.isTrusted && (
          <Button variant="quiet" onPress={() => studioClient.revokeTrust().then(() => setRevoked(revoked + 1))}>
            Stop allowing scripts
          </Button>
        )}
        <Button icon={Columns2} isPending={compare.isPending} onPress={() => compare.start()}>
          Compare with built-in
        </Button>
      </div>
      {compare.problem && <ProblemNotice problem={compare.problem} />}
    </section>
  )
}
