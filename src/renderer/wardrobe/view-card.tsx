import {
  Ban,
  Check,
  CircleDashed,
  CloudOff,
  EyeOff,
  History,
  LoaderCircle,
  type LucideIcon,
  ShieldCheck,
  TriangleAlert,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { RULES } from '../../shared/wardrobe/codes'
import {
  allowedRevisions,
  type LookViewState,
  revisionLabel,
  VIEW_STATE_WORDS,
  viewState,
} from '../../shared/wardrobe/looks'
import type { Outfit, Profile, View } from '../../shared/wardrobe/records'
import { type Look, MAX_ATTEMPTS, type TryOnProgress, VIEW_LABELS } from '../../shared/wardrobe/requests'
import { Button } from '../ui/button'
import { formatTime } from '../ui/format'
import { Menu, Popover } from '../ui/menu'
import { Badge, type Tone } from '../ui/states'
import { RecordPicture } from './record-picture'
import { Details, refusalDetails, refusalText } from './refusal'
import { change, wardrobeClient } from './store'

type ViewProps = Look['views'][number]

const STATE_LOOKS: Record<LookViewState, { tone: Tone; icon: LucideIcon }> = {
  verified: { tone: 'good', icon: ShieldCheck },
  clipping: { tone: 'warn', icon: TriangleAlert },
  withheld: { tone: 'bad', icon: EyeOff },
  declined: { tone: 'warn', icon: Ban },
  failed: { tone: 'warn', icon: CloudOff },
  unfinished: { tone: 'neutral', icon: CircleDashed },
}

export function StateBadge({ outfit }: { outfit: Outfit }): ReactNode {
  const state = viewState(outfit)
  return <Badge {...STATE_LOOKS[state]}>{VIEW_STATE_WORDS[state]}</Badge>
}

export function StateIcon({ outfit }: { outfit: Outfit }): ReactNode {
  const Icon = STATE_LOOKS[viewState(outfit)].icon
  return <Icon />
}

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

export function LookView({ outfit, attempts, comparison }: ViewProps & { comparison: Comparison }): ReactNode {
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
          <RevisionMenu outfit={outfit} attempts={attempts} />
        </div>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        <div className="view-frame withheld stack" tabIndex={0}>
          <StateIcon outfit={outfit} />
          <AttemptList outfit={outfit} attempts={attempts} />
        </div>
      )}
      <figcaption className="row">
        <strong className="grow ellipsis">{label}</strong>
        {id ? (
          <Popover
            label={`${label}: attempts`}
            button={
              <Button variant="quiet" className="view-verdict">
                <StateBadge outfit={outfit} />
              </Button>
            }
          >
            <AttemptList outfit={outfit} attempts={attempts} />
          </Popover>
        ) : (
          <StateBadge outfit={outfit} />
        )}
      </figcaption>
    </figure>
  )
}

/** Choosing a revision makes it the one that is shown, exported and fixed. */
function RevisionMenu({ outfit, attempts }: ViewProps): ReactNode {
  const revisions = allowedRevisions(attempts)
  if (revisions.length < 2) return null
  const shown = revisions.findIndex((one) => one.revision_id === outfit.current_revision_id)
  const choices = revisions.map((revision, index) => ({
    label: `${index + 1}. ${revisionLabel(revision, index)}`,
    icon: index === shown ? Check : History,
    hint: formatTime(revision.created_at),
    onAction: () =>
      change(wardrobeClient.restoreRevision({ profile: outfit.profile_id, revisionId: revision.revision_id })),
  }))
  return (
    <Menu sections={[choices]}>
      <Button className="view-revisions" icon={History}>
        Revision {shown + 1} of {revisions.length}
      </Button>
    </Menu>
  )
}

function AttemptList({ outfit: { error, current_revision_id }, attempts }: ViewProps): ReactNode {
  // Without a picture, the stage's own notice gives the error.
  const laterError = current_revision_id ? error : null
  const rules = attempts.flatMap(
    ({ verification_run: run }) => run?.violations.map(({ rule_id }) => `${rule_id}: ${RULES[rule_id]}`) ?? [],
  )
  return (
    <div className="attempts stack selectable">
      <ol className="stack">
        {attempts.map(({ manifest, revision, verification_run: run }) => (
          <li key={manifest.manifest_id}>
            <p className="eyebrow">
              {revision?.edit_scope === 'eyewear' ? 'Eyewear' : `Attempt ${manifest.attempt}`}:{' '}
              {run ? (run.render_allowed ? 'verified' : 'withheld') : 'no picture came'}
            </p>
            {run?.violations.map(({ rule_id, evidence }) => (
              <div key={rule_id + evidence}>
                <strong>{RULES[rule_id]}</strong>
                <p className="muted">{evidence}</p>
              </div>
            ))}
            {run?.render_allowed && <p className="muted">Checked: {run.checked.join('; ')}.</p>}
          </li>
        ))}
      </ol>
      {laterError && <p>The last change was not made. {refusalText(laterError)}</p>}
      <Details lines={[...rules, ...(laterError ? refusalDetails(laterError) : [])]} />
    </div>
  )
}
