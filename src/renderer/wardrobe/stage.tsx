import { PersonStanding, Sparkles } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { notesOf } from '../../shared/wardrobe/looks'
import { poseText } from '../../shared/wardrobe/poses'
import type { ProfileContents } from '../../shared/wardrobe/requests'
import { Button, Segmented } from '../ui/button'
import { EmptyState, Notice } from '../ui/states'
import { optionsOf } from './choices'
import { regenerate } from './dressing'
import { LookEdits, LookHeader } from './look-actions'
import { RefusalNotice } from './refusal'
import { useWardrobe } from './store'
import { BareView, type Comparison, LookView } from './view-card'
import './stage.css'

const COMPARISONS = optionsOf(['after', 'before', 'compare'] as const)

export function Stage({ contents }: { contents: ProfileContents }): ReactNode {
  const { look, progress, refusal, views: chosen } = useWardrobe()
  const [comparison, setComparison] = useState<Comparison>('after')
  const { profile } = contents
  const shown = progress ? undefined : look
  const views = look?.views.map(({ outfit }) => outfit.generation_view) ?? chosen ?? profile.automatic_generation_views
  // With the arms down, the empty sides of a character's picture can be cut off to show the figure larger.
  const isNarrow =
    profile.character !== null &&
    (shown?.views ?? views).length <= 3 &&
    ['relaxed', 'stride'].includes(poseText(profile.character.pose)) &&
    (shown?.views ?? []).every(({ outfit }) => profile.body_reference_ids.includes(outfit.clean_base_reference_id))
  const outfits = shown?.views.map(({ outfit }) => outfit) ?? []
  const error = refusal ?? outfits.find((outfit) => outfit.error && !outfit.current_revision_id)?.error
  return (
    <>
      {shown && <LookHeader look={shown} contents={contents} />}
      {shown && (
        <div className="toolbar">
          <Segmented label="Before and after" options={COMPARISONS} value={comparison} onChange={setComparison} />
          <span className="grow" />
          <LookEdits look={shown} contents={contents} />
        </div>
      )}
      <div className="look-stage fill" data-kind={profile.kind} data-narrow={isNarrow}>
        {error && <RefusalNotice problem={error} />}
        {notesOf(outfits).map((note) => (
          <Notice key={note} tone="warn">
            {note}
          </Notice>
        ))}
        {shown && shown.outdated.length > 0 && (
          <Notice tone="accent" actions={<Button onPress={() => regenerate(profile.profile_id, shown)}>Redraw</Button>}>
            This look shows an earlier export of {shown.outdated.join(' and ')}.
          </Notice>
        )}
        {!shown && views.length === 0 ? (
          <EmptyState icon={PersonStanding} title="No view to dress">
            Add a reference, or choose a view.
          </EmptyState>
        ) : (
          <div className="view-row">
            {shown
              ? shown.views.map((view) => <LookView key={view.outfit.outfit_id} {...view} comparison={comparison} />)
              : views.map((view) => (
                  <BareView
                    key={view}
                    profile={profile}
                    view={view}
                    steps={progress?.filter((step) => step.view === view)}
                  />
                ))}
          </div>
        )}
        {shown?.compliment && (
          <p className="compliment row muted">
            <Sparkles />
            {shown.compliment}
          </p>
        )}
      </div>
    </>
  )
}
