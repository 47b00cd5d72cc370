import { ArrowLeft, Download } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { lookTitle, SCORE_LABELS, scoredView } from '../../shared/wardrobe/looks'
import { type Outfit, VIEWS } from '../../shared/wardrobe/records'
import { type ProfileContents, VIEW_LABELS } from '../../shared/wardrobe/requests'
import { Button, Segmented } from '../ui/button'
import { exportTo } from './look-actions'
import { RecordPicture } from './record-picture'
import { showLook, wardrobeClient } from './store'
import { StateBadge } from './view-card'

interface CompareProps {
  /** Each look's views. */
  looks: Outfit[][]
  contents: ProfileContents
  onClose(): void
}

/** One view of several looks side by side, each over its score. */
export function CompareLooks({ looks, contents: { profile, itemNames }, onClose }: CompareProps): ReactNode {
  const pictured = looks.map((views) => views.filter((outfit) => outfit.current_revision_id))
  const views = VIEWS.filter((view) => pictured.flat().some((outfit) => outfit.generation_view === view))
  const [view, setView] = useState(views[0])
  const shown = pictured.map((own) => own.find((outfit) => outfit.generation_view === view))
  const request = { profile: profile.profile_id, ids: looks.map(([{ look_id }]) => look_id), view }
  return (
    <>
      <div className="toolbar">
        <Button variant="quiet" icon={ArrowLeft} onPress={onClose}>
          All looks
        </Button>
        {views.length > 1 && (
          <Segmented
            label="View"
            options={views.map((id) => ({ id, label: VIEW_LABELS[id] }))}
            value={view}
            onChange={setView}
          />
        )}
        <span className="grow" />
        <Button
          icon={Download}
          isDisabled={!shown.every(Boolean)}
          onPress={() => exportTo((folder) => wardrobeClient.exportCollage({ ...request, folder }))}
        >
          Export a collage…
        </Button>
      </div>
      <div className="look-stage fill" data-kind={profile.kind}>
        <div className="view-row">
          {looks.map((own, index) => {
            const [title, outfit, scored] = [lookTitle(own, itemNames), shown[index], scoredView(own)]
            return (
              <figure key={own[0].look_id} className="view-card" aria-label={title}>
                <div className="view-frame">
                  {outfit ? (
                    <RecordPicture
                      profile={profile.profile_id}
                      kind="revision"
                      id={outfit.current_revision_id}
                      alt={`${title}, compared`}
                    />
                  ) : (
                    <p className="record-picture muted">No {VIEW_LABELS[view].toLowerCase()} view</p>
                  )}
                </div>
                <figcaption className="compared stack">
                  <Button variant="quiet" onPress={() => showLook(own[0].look_id)}>
                    <strong className="ellipsis" title={title}>
                      {title}
                    </strong>
                  </Button>
                  <p className="row">
                    <span className="numeric muted grow">
                      <strong>{scored?.score}</strong> / 100
                    </span>
                    <StateBadge outfit={outfit ?? pictured[index][0]} />
                  </p>
                  {Object.entries(scored?.score_breakdown ?? {}).map(([part, { points, reason }]) => (
                    <p key={part} className="row muted small" title={reason}>
                      <span className="ellipsis grow">{SCORE_LABELS[part as keyof typeof SCORE_LABELS]}</span>
                      <span className="numeric">{points}</span>
                    </p>
                  ))}
                </figcaption>
              </figure>
            )
          })}
        </div>
      </div>
    </>
  )
}
