import { ImagePlus } from 'lucide-react'
import type { ReactNode } from 'react'
import { awaitsAnswer, caveatOf, doubtsOf, REQUIRED_ROLES, ROLE_LABELS } from '../../shared/wardrobe/guidance'
import type { PrimaryRole, REFERENCE_ANSWERS } from '../../shared/wardrobe/records'
import type { ProfileContents } from '../../shared/wardrobe/requests'
import { useAction } from '../api/use-action'
import { Button } from '../ui/button'
import { Badge, ProblemNotice } from '../ui/states'
import { showToast } from '../ui/toasts'
import { importReference } from './adding'
import { RecordPicture } from './record-picture'
import { change, wardrobeClient } from './store'

const HINTS: Record<PrimaryRole, string> = {
  canonical_front: 'One person, head to toe, facing the camera.',
  face_primary_1: 'The face from close by, without eyewear.',
  face_primary_2: 'A second photo of the same face.',
  body_side: 'Head to toe, from the side.',
  body_back: 'Head to toe, from behind.',
  body_three_quarter: 'Head to toe, half turned.',
}

export function References({ contents }: { contents: ProfileContents }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <div className="scroll references" tabIndex={0}>
      {(Object.keys(HINTS) as PrimaryRole[]).map((place) => (
        <Slot key={place} place={place} contents={contents} />
      ))}
    </div>
  )
}

function Slot({
  place,
  contents: { profile, references },
}: {
  place: PrimaryRole
  contents: ProfileContents
}): ReactNode {
  const offered = references.filter((one) => one.offered_role === place)
  const doubted = offered.find(awaitsAnswer)
  const refused = offered.find((one) => one.quality_status === 'replace')
  const shown = doubted ?? offered.find((one) => one.role === place)
  const adding = useAction(async () => {
    const added = await importReference(profile, place)
    if (shown && added?.quality_status === 'replace')
      showToast({ tone: 'warn', text: `The earlier photo stays. ${added.quality_reasons.join(' ')}` })
  })
  const say = (answer: (typeof REFERENCE_ANSWERS)[number]): Promise<void> =>
    change(
      wardrobeClient.answerReference({ profile: profile.profile_id, referenceId: doubted?.reference_id ?? '', answer }),
    )
  const hasEyewear = (
    <Button className="grow" onPress={() => say('eyewear')}>
      Has eyewear
    </Button>
  )
  const label = ROLE_LABELS[place]
  const caveat = shown && caveatOf(shown)
  return (
    <section className="reference stack" aria-label={label}>
      <div className="row">
        <strong className="grow">{label}</strong>
        {doubted ? (
          <Badge tone="warn">Needs your look</Badge>
        ) : shown ? (
          <Badge tone="good">Passed</Badge>
        ) : refused ? (
          <Badge tone="bad">Turned away</Badge>
        ) : (
          <Badge>{REQUIRED_ROLES.includes(place) ? 'Required' : 'Optional'}</Badge>
        )}
      </div>
      {shown ? (
        <RecordPicture
          profile={profile.profile_id}
          kind="reference"
          id={shown.reference_id}
          maxSide={768}
          alt={`${label} reference`}
        />
      ) : (
        <p className="reference-hint muted">{HINTS[place]}</p>
      )}
      {refused && !shown && (
        <p className="toned small" data-tone="bad" role="alert">
          {refused.quality_reasons.join(' ')}
        </p>
      )}
      {doubted && <p className="muted small">{doubtsOf(doubted).join(' ') || 'Is eyewear worn in this photo?'}</p>}
      {caveat && <p className="muted small">{caveat}</p>}
      {adding.problem && <ProblemNotice problem={adding.problem} />}
      {doubted ? (
        <>
          <div className="row">
            <Button className="grow" onPress={() => say('confirmed')}>
              {doubted.same_person_verified ? 'No eyewear' : 'Same person, no eyewear'}
            </Button>
            {doubted.same_person_verified && hasEyewear}
          </div>
          {!doubted.same_person_verified && (
            <div className="row">
              <Button className="grow" onPress={() => say('other_person')}>
                Not them
              </Button>
              {hasEyewear}
            </div>
          )}
        </>
      ) : (
        profile.kind === 'photo' && (
          <Button icon={ImagePlus} isPending={adding.isPending} onPress={() => adding.start()}>
            {shown ? 'Replace…' : 'Add a photo…'}
          </Button>
        )
      )}
    </section>
  )
}
