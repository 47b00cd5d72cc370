import { Brush, Lock, LockOpen, Shuffle, Sparkles, Square, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { CATEGORY_FACTS } from '../../shared/wardrobe/categories'
import { poseText, STANCE_NAMES } from '../../shared/wardrobe/poses'
import { PROVIDERS } from '../../shared/wardrobe/providers'
import {
  type CharacterSource,
  OCCASIONS,
  type Profile,
  SEASONS,
  VIEWS,
  type WardrobeItem,
} from '../../shared/wardrobe/records'
import type { ProfileContents } from '../../shared/wardrobe/requests'
import { useAction } from '../api/use-action'
import { Button, IconButton, IconToggle } from '../ui/button'
import { Select } from '../ui/fields'
import { ProblemNotice } from '../ui/states'
import { AnyOf, Chips, optionsOf } from './choices'
import { tryOn } from './dressing'
import { showMaskDialog } from './mask-dialog'
import { RecordPicture } from './record-picture'
import { ScoreCard } from './score-card'
import { change, shuffle, toggleLock, toggleWorn, useWardrobe, wardrobeClient, wornItems } from './store'

const CLIP_POSES = ['Idle@0.5', 'Walk@0.3', 'Dance@0.5']
const { setState } = useWardrobe

export function OutfitBuilder({ contents: { profile, items } }: { contents: ProfileContents }): ReactNode {
  const state = useWardrobe()
  const worn = wornItems(state)
  const views = state.views ?? profile.automatic_generation_views
  const provider = state.editorStatus?.provider
  const shuffling = useAction(() => shuffle(profile.profile_id))
  const posing = useAction((pose: string) =>
    change(wardrobeClient.updateProfile({ profile: profile.profile_id, pose })),
  )
  const problem = shuffling.problem ?? posing.problem
  const clothes = worn.filter((item) => item.category !== 'eyewear')
  const isReady = worn.length > 0 && views.length > 0 && !posing.isPending
  return (
    <>
      <div className="toolbar">
        <h2 className="eyebrow grow">Outfit</h2>
        <Button variant="quiet" icon={Shuffle} isDisabled={items.length === 0} onPress={() => shuffling.start()}>
          Shuffle
        </Button>
      </div>
      <div className="scroll stack padded builder">
        {worn.length === 0 && (
          <p className="empty-outfit muted">Click items to put them on. Whatever you leave out stays as it is.</p>
        )}
        {worn.map((item) => (
          <WornRow key={item.item_id} item={item} isLocked={state.lockedIds.includes(item.item_id)} />
        ))}
        {profile.allowed_generation_views.length > 1 && (
          <Chips
            label="Views"
            ids={profile.allowed_generation_views}
            value={views}
            onChange={(chosen) => setState({ views: VIEWS.filter((view) => chosen.includes(view)) })}
          />
        )}
        {profile.character && (
          <div className="row">
            <PoseSelect
              character={profile.character}
              isDisabled={posing.isPending || Boolean(state.progress)}
              onChange={posing.start}
            />
            {provider && (
              <Select
                className="grow"
                label="Editor"
                value={state.editor ?? 'character'}
                onChange={(editor) => setState({ editor })}
                options={
                  [
                    { id: 'character', label: 'Character' },
                    { id: 'photo', label: PROVIDERS[provider.id].label },
                  ] as const
                }
              />
            )}
          </div>
        )}
        <div className="row">
          <AnyOf label="Season" ids={SEASONS} value={state.season} onChange={(season) => setState({ season })} />
          <AnyOf
            label="Occasion"
            ids={OCCASIONS}
            value={state.occasion}
            onChange={(occasion) => setState({ occasion })}
          />
        </div>
        {problem && <ProblemNotice problem={problem} />}
        <div className="row">
          {profile.kind === 'photo' && (
            <Button
              icon={Brush}
              isDisabled={!isReady || clothes.length === 0}
              onPress={() => showMaskDialog(profile, clothes, views)}
            >
              Mask…
            </Button>
          )}
          <TryOnButton profile={profile} isReady={isReady} />
        </div>
        <ScoreCard />
      </div>
    </>
  )
}

function TryOnButton({ profile, isReady }: { profile: Profile; isReady: boolean }): ReactNode {
  const isRunning = useWardrobe((state) => Boolean(state.progress))
  if (isRunning)
    return (
      <Button className="grow" icon={Square} onPress={() => wardrobeClient.cancel()}>
        Stop
      </Button>
    )
  return (
    <Button
      className="grow"
      variant="primary"
      icon={Sparkles}
      isDisabled={!isReady}
      onPress={() => tryOn(profile.profile_id)}
    >
      Try on
    </Button>
  )
}

function PoseSelect({
  character,
  ...props
}: {
  character: CharacterSource
  isDisabled: boolean
  onChange(pose: string): void
}): ReactNode {
  const current = poseText(character.pose)
  const poses = [...new Set([...STANCE_NAMES, ...(character.anim_packs.length > 0 ? CLIP_POSES : []), current])]
  const options = optionsOf(poses).map(({ id, label }) => ({ id, label: label.replace(/@(.*)/, ' at $1 s') }))
  return <Select className="grow" label="Pose" options={options} value={current} {...props} />
}

function WornRow({ item, isLocked }: { item: WardrobeItem; isLocked: boolean }): ReactNode {
  return (
    <div className="worn-row row">
      <RecordPicture profile={item.profile_id} kind="item" id={item.item_id} maxSide={96} alt="" />
      <div className="grow">
        <p className="ellipsis">{item.name}</p>
        <p className="muted small">{CATEGORY_FACTS[item.category].label}</p>
      </div>
      <IconToggle
        icon={isLocked ? Lock : LockOpen}
        label={`Keep ${item.name} when shuffling`}
        isSelected={isLocked}
        onChange={() => toggleLock(item.item_id)}
      />
      <IconButton icon={X} label={`Take ${item.name} off`} onPress={() => toggleWorn(item)} />
    </div>
  )
}
