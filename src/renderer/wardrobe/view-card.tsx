import { EyeOff, LoaderCircle, ShieldCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { RULES } from '../../shared/wardrobe/codes'
import type { Profile, View } from '../../shared/wardrobe/records'
import { type Attempt, type Look, MAX_ATTEMPTS, type TryOnProgress, VIEW_LABELS } from '../../shared/wardrobe/requests'
import { Button } from '../ui/button'
import { Popover } from '../ui/menu'
import { Badge } from '../ui/states'
import { RecordPicture } from './record-picture'

export type Comparison = 'after' | 'before' | 'compare'

const STAGE_WORDS = { editing: 'dressing', verifying: 'verifying', accepted: 'verified', quarantined: 'withheld' }

/** The reference, and while a try-on runs, how far this view has come. */
export function BareView({
  profile,
  view,
  steps,
}: {
  profile: Profile
  view: View
  steps?: TryOnProgress[]
}): ReactNode {
  const id = profile.pose_lock_reference_ids_by_view[view]
  const latest = [...new Map(steps?.map((step) => [step.attempt, step])).values()]
  return (
    <figure className="view-card" aria-label={VIEW_LABELS[view]}>
      <div className="view-frame">
        {id && (
          <RecordPicture profile={profile.profile_id} kind="reference" id={id} alt={`${VIEW_LABELS[view]} reference`} />
        )}
        {steps && (
          <div className="view-progress stack" role="status">
            {latest.length === 0 && (
              <p className="row muted">
                <LoaderCircle className="spin" />
                Getting ready
              </p>
            )}
            {latest.map(({ attempt, stage, reason }) => (
              <div key={attempt}>
                <p className="row">
                  {stage === 'quarantined' ? (
                    <EyeOff />
                  ) : stage === 'accepted' ? (
                    <ShieldCheck />
                  ) : (
                    <LoaderCircle className="spin" />
                  )}
                  Attempt {attempt} of {MAX_ATTEMPTS}: {STAGE_WORDS[stage]}
                </p>
                {reason && <p className="muted small">{reason}</p>}
              </div>
            ))}
          </div>
        )}
      </div>
      <figcaption className="row">
        <strong className="grow">{VIEW_LABELS[view]}</strong>
        <span className="muted small">Reference</span>
      </figcaption>
    </figure>
  )
}

export function LookView({
  outfit,
  attempts,
  comparison,
}: Look['views'][number] & { comparison: Comparison }): ReactNode {
  const [split, setSplit] = useState(50)
  const { profile_id: profile, current_revision_id: id } = outfit
  const label = VIEW_LABELS[outfit.generation_view]
  const beforeShare = { after: 0, before: 100, compare: split }[comparison]
  return (
    <figure className="view-card" aria-label={label}>
      {id ? (
        <div className="view-frame">
          <RecordPicture profile={profile} kind="revision" id={id} alt={`${label}, dressed`} />
          {comparison !== 'after' && (
            <div className="view-before" style={{ clipPath: `inset(0 ${100 - beforeShare}% 0 0)` }}>
              <RecordPicture
                profile={profile}
                kind="reference"
                id={outfit.clean_base_reference_id}
                alt={`${label}, before`}
              />
            </div>
          )}
          {comparison === 'compare' && (
            <>
              <input
                className="view-wipe"
                type="range"
                aria-label={`${label}: before against after`}
                value={split}
                onChange={(event) => setSplit(event.target.valueAsNumber)}
              />
              <span className="wipe-line" style={{ left: `${split}%` }} />
            </>
          )}
        </div>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        <div className="view-frame withheld stack" tabIndex={0}>
          <EyeOff />
          <AttemptList attempts={attempts} />
        </div>
      )}
      <figcaption className="row">
        <strong className="grow ellipsis">{label}</strong>
        {id ? (
          <Popover
            label={`${label}: attempts`}
            button={
              <Button variant="quiet" className="view-verdict">
                <Badge tone="good" icon={ShieldCheck}>
                  Verified
                </Badge>
              </Button>
            }
          >
            <AttemptList attempts={attempts} />
          </Popover>
        ) : (
          <Badge tone="bad" icon={EyeOff}>
            Withheld
          </Badge>
        )}
      </figcaption>
    </figure>
  )
}

function AttemptList({ attempts }: { attempts: Attempt[] }): ReactNode {
  return (
    <ol className="attempts stack selectable">
      {attempts.map(({ manifest, revision, verification_run: run }) => (
        <li key={manifest.manifest_id}>
          <p className="eyebrow">
            {revision?.edit_scope === 'eyewear' ? 'Eyewear' : `Attempt ${manifest.attempt}`}:{' '}
            {revision?.candidate_status ?? 'no image'}
          </p>
          {run?.violations.map(({ rule_id, evidence }) => (
            <div key={rule_id + evidence}>
              <p>
                <strong>{RULES[rule_id]}</strong> <span className="muted small">{rule_id}</span>
              </p>
              <p className="muted">{evidence}</p>
            </div>
          ))}
          {run?.render_allowed && <p className="muted">Checked: {run.checked.join('; ')}.</p>}
        </li>
      ))}
    </ol>
  )
}
