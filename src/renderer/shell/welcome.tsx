import { Folder, FolderOpen, FolderPlus, LoaderCircle, Shirt, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { useAction } from '../api/use-action'
import iconUrl from '../icon.svg'
import { useSettings } from '../state/settings'
import { workspaceClient } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { fileName } from '../ui/format'
import { ProblemNotice } from '../ui/states'
import './welcome.css'

const CHOICES = [
  {
    icon: Shirt,
    title: 'Try the sample',
    text: 'A mannequin, clips and a few garments, one with a fault to find.',
    open: () => workspaceClient.openSample(),
  },
  {
    icon: FolderOpen,
    title: 'Open a workspace',
    text: 'Your clothing folder: the one that has configs in it.',
    open: () => workspaceClient.choose(),
  },
  {
    icon: FolderPlus,
    title: 'New workspace',
    text: 'Start in an empty folder, then drop in your character, its clips and a garment.',
    open: () => workspaceClient.create(),
  },
]

export function Welcome(): ReactNode {
  const recents = useSettings((settings) => settings.recentWorkspaces)
  const [chosen, setChosen] = useState<string>()
  const opening = useAction((name: string, open: () => Promise<void>) => {
    setChosen(name)
    return open()
  })
  return (
    <div className="welcome scroll">
      <div className="stack">
        <div className="welcome-heading row">
          <img src={iconUrl} width={52} height={52} alt="" />
          <div>
            <h1>Garment Studio</h1>
            <p className="muted">Fit, skin and check clothes for your game, and know that nothing pokes through.</p>
          </div>
        </div>
        <div className="welcome-choices">
          {CHOICES.map(({ icon: Icon, title, text, open }) => (
            <AriaButton
              key={title}
              className="welcome-choice stack"
              isPending={opening.isPending}
              onPress={() => opening.start(title, open)}
            >
              {opening.isPending && chosen === title ? <LoaderCircle className="spin" /> : <Icon />}
              <strong>{title}</strong>
              <span className="muted">{text}</span>
            </AriaButton>
          ))}
        </div>
        {opening.problem && <ProblemNotice problem={opening.problem} />}
        {recents.length > 0 && (
          <section className="stack">
            <h2 className="eyebrow">Recent</h2>
            <ul>
              {recents.map((folder) => (
                <li key={folder} className="row">
                  <Button
                    variant="quiet"
                    className="recent"
                    icon={Folder}
                    onPress={() => opening.start(folder, () => workspaceClient.openRecent({ folder }))}
                  >
                    {fileName(folder)} <span className="muted ellipsis">{folder}</span>
                  </Button>
                  <IconButton
                    icon={X}
                    label={`Forget ${fileName(folder)}`}
                    onPress={() => workspaceClient.forgetRecent({ folder })}
                  />
                </li>
              ))}
            </ul>
          </section>
        )}
      </div>
    </div>
  )
}
