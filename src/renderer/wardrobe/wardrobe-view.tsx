import { ArrowRight, History, Images, PersonStanding, Plus, Sparkles } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { nextStep } from '../../shared/wardrobe/guidance'
import type { ProfileContents } from '../../shared/wardrobe/requests'
import { useAction } from '../api/use-action'
import { Button } from '../ui/button'
import { Busy, EmptyState, ProblemNotice } from '../ui/states'
import { Tabs } from '../ui/tabs'
import { showCheckDialog } from './check-dialog'
import { resume } from './dressing'
import { HistoryList } from './history-list'
import { ItemGrid } from './item-grid'
import { OutfitBuilder } from './outfit-builder'
import { ProfileBar } from './profile-bar'
import { showNewProfileDialog } from './profile-dialogs'
import { References } from './references'
import { Stage } from './stage'
import { change, refresh, refreshWithExports, useWardrobe, wardrobeClient } from './store'
import './wardrobe.css'

export default function WardrobeView(): ReactNode {
  const { profiles, contents, problem } = useWardrobe()
  useEffect(() => {
    void resume()
    void refreshWithExports()
    // The CLI may have changed the wardrobe, or exported a garment, meanwhile.
    window.addEventListener('focus', refreshWithExports)
    return () => window.removeEventListener('focus', refreshWithExports)
  }, [])
  if (problem)
    return (
      <div className="padded">
        <ProblemNotice problem={problem} actions={<Button onPress={refresh}>Try again</Button>} />
      </div>
    )
  if (!profiles) return <Busy label="Opening the wardrobe…" />
  return contents ? <Room key={contents.profile.profile_id} contents={contents} /> : <FirstVisit />
}

function FirstVisit(): ReactNode {
  const sample = useAction(() => change(wardrobeClient.addSample()))
  const actions = (
    <>
      <Button variant="primary" icon={Plus} onPress={showNewProfileDialog}>
        New profile…
      </Button>
      <Button isPending={sample.isPending} onPress={() => sample.start()}>
        Use the sample
      </Button>
      <Button onPress={showCheckDialog}>Check a try-on…</Button>
    </>
  )
  return (
    <EmptyState icon={PersonStanding} title="Who shall we dress?" actions={actions}>
      {sample.problem?.message ??
        'Try exported garments on a character, or clothes on photos of a person. You see only images that the verifier has passed.'}
    </EmptyState>
  )
}

function Room({ contents }: { contents: ProfileContents }): ReactNode {
  const tab = useWardrobe((state) => state.tab)
  const { profile, references } = contents
  const tabs = [
    { id: 'look', label: 'Look', icon: Sparkles, content: <Stage contents={contents} /> },
    { id: 'history', label: 'History', icon: History, content: <HistoryList contents={contents} /> },
    { id: 'references', label: 'References', icon: Images, content: <References contents={contents} /> },
  ]
  return (
    <div className="wardrobe">
      <section className="fill" aria-label="Wardrobe">
        <ProfileBar profile={profile} />
        <p className="next-step row" role="status">
          <ArrowRight />
          {nextStep(profile, references)}
        </p>
        <ItemGrid contents={contents} />
      </section>
      <section className="fill" aria-label="Stage">
        <Tabs label="Stage" tabs={tabs} value={tab} onChange={(id) => useWardrobe.setState({ tab: id })} />
      </section>
      <section className="fill" aria-label="Outfit">
        <OutfitBuilder contents={contents} />
      </section>
    </div>
  )
}
