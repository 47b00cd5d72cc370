import { Download, Glasses, PersonStanding, RotateCw, Sparkles, WandSparkles } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { counted } from '../../shared/counted'
import type { Problem } from '../../shared/errors'
import { codesOf, type Refusal } from '../../shared/wardrobe/codes'
import { poseText } from '../../shared/wardrobe/poses'
import type { Look, ProfileContents } from '../../shared/wardrobe/requests'
import { showSettings } from '../shell/settings-dialog'
import { shellClient } from '../state/workspace'
import { Button, Segmented } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { Select, TextField } from '../ui/fields'
import { Menu } from '../ui/menu'
import { EmptyState, Notice, ProblemNotice } from '../ui/states'
import { showToast } from '../ui/toasts'
import { optionsOf } from './choices'
import { dress, useWardrobe, wardrobeClient } from './store'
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
  const error = refusal ?? shown?.views.find(({ outfit }) => outfit.error)?.outfit.error
  return (
    <>
      {shown && (
        <div className="toolbar">
          <Segmented label="Before and after" options={COMPARISONS} value={comparison} onChange={setComparison} />
          <span className="grow" />
          <LookActions look={shown} contents={contents} />
        </div>
      )}
      <div className="look-stage fill" data-kind={profile.kind} data-narrow={isNarrow}>
        {error && <RefusalNotice problem={error} />}
        {shown?.views[0].outfit.notes.map((note) => (
          <Notice key={note} tone="warn">
            {note}
          </Notice>
        ))}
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

function RefusalNotice({ problem }: { problem: Problem & Partial<Refusal> }): ReactNode {
  const needsEditor = ['OUTFIT_LOCAL_EDIT_UNAVAILABLE', 'PROVIDER_CONSENT_REQUIRED', 'EDITOR_FAILED'].includes(
    problem.code ?? '',
  )
  const actions = needsEditor && <Button onPress={() => showSettings('image-editor')}>Set up the editor…</Button>
  return <ProblemNotice problem={{ ...problem, place: codesOf(problem) || problem.place }} actions={actions} />
}

function LookActions({ look, contents }: { look: Look; contents: ProfileContents }): ReactNode {
  const ref = { profile: contents.profile.profile_id, id: look.look_id }
  const accepted = look.views.find(({ outfit }) => outfit.current_revision_id)?.outfit
  const eyewear = contents.items.filter((item) => item.category === 'eyewear' && item.status === 'approved')
  async function exportViews(): Promise<void> {
    const folder = await shellClient.pick({ kind: 'folder', title: 'Export the verified views to' })
    if (!folder) return
    const paths = await wardrobeClient.exportLook({ ...ref, folder })
    showToast({ tone: 'good', text: `Exported ${counted(paths.length, 'image')} to ${folder}.` })
  }
  const fix: FixProps['onFix'] = (request) => void dress(() => wardrobeClient.fix({ ...ref, ...request }), look)
  const items = contents.items.filter(
    (item) => item.category !== 'eyewear' && accepted?.wardrobe_item_ids.includes(item.item_id),
  )
  return (
    <>
      {accepted && eyewear.length > 0 && (
        <Menu
          sections={[
            eyewear.map(({ name, item_id: itemId }) => ({
              label: name,
              onAction: () => dress(() => wardrobeClient.tryOnEyewear({ ...ref, itemId }), look),
            })),
          ]}
        >
          <Button variant="quiet" icon={Glasses}>
            Eyewear
          </Button>
        </Menu>
      )}
      {accepted?.editor === 'photo' && items.length > 0 && (
        <Button
          variant="quiet"
          icon={WandSparkles}
          onPress={() => showDialog((close) => <FixDialog items={items} onFix={fix} onClose={close} />)}
        >
          Fix…
        </Button>
      )}
      <Button variant="quiet" icon={RotateCw} onPress={() => dress(() => wardrobeClient.regenerate(ref), look)}>
        Regenerate
      </Button>
      <Button icon={Download} isDisabled={!accepted} onPress={exportViews}>
        Export…
      </Button>
    </>
  )
}

interface FixProps {
  items: ProfileContents['items']
  onFix(request: { note: string; itemId: string }): void
  onClose(): void
}

function FixDialog({ items, onFix, onClose }: FixProps): ReactNode {
  const [note, setNote] = useState('')
  const [itemId, setItemId] = useState(items[0].item_id)
  const run = (): void => onFix({ note, itemId })
  return (
    <Dialog title="Fix this look" onClose={onClose} action={{ label: 'Fix', run, isDisabled: !note.trim() }}>
      <Select
        label="Item"
        options={items.map(({ item_id, name }) => ({ id: item_id, label: name }))}
        value={itemId}
        onChange={setItemId}
      />
      <TextField
        label="What is wrong?"
        autoFocus
        maxLength={500}
        placeholder="The collar is crooked"
        value={note}
        onChange={setNote}
        description="Only this item can change. If no attempt passes the verifier, this look stays."
      />
    </Dialog>
  )
}
