import { Unplug } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { useConnection } from '../api/client'
import { useRemembered } from '../state/settings'
import { shellClient, useWorkspace } from '../state/workspace'
import { OpenDialogs } from '../ui/dialog'
import { Boundary, EmptyState } from '../ui/states'
import { Toasts } from '../ui/toasts'
import { contributions } from './define-plugin'
import { TopBar } from './top-bar'
import { Welcome } from './welcome'
import './shell.css'

export function App(): ReactNode {
  const lost = useConnection((state) => state.lost)
  if (!lost) return <Frame />
  return (
    <main className="fill">
      <EmptyState icon={Unplug} title={lost.message}>
        {lost.fix}
      </EmptyState>
    </main>
  )
}

function Frame(): ReactNode {
  const folder = useWorkspace((state) => state.workspace?.folder)
  const views = contributions((plugin) => plugin.views)
  const viewId = useRemembered('view', views[0].id)
  const view = views.find(({ id }) => id === viewId) ?? views[0]
  // Looking for tools starts programs, which would hold up the garment list.
  const isListing = useWorkspace(({ workspace, garments, problem }) => Boolean(workspace && !garments && !problem))
  useEffect(() => {
    if (!isListing) void shellClient.ready()
  }, [isListing])
  return (
    <div className="fill">
      <TopBar viewId={view.id} />
      <main className="fill">
        <Boundary key={`${view.id} ${folder}`} name={view.title}>
          {folder ? <view.component /> : <Welcome />}
        </Boundary>
      </main>
      <footer className="status-strip">
        {contributions((plugin) => plugin.statusItems).map(({ id, component: Item }) => (
          <Item key={id} />
        ))}
      </footer>
      <OpenDialogs />
      <Toasts />
    </div>
  )
}
