import { ArrowUp, File, Folder } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { ListBox, ListBoxItem } from 'react-aria-components'
import { hasExtension, type PickRequest } from '../../shared/api/shell'
import { useLoaded } from '../api/use-loaded'
import { shellClient } from '../state/workspace'
import { IconButton } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { TextField } from '../ui/fields'
import { ProblemNotice } from '../ui/states'

/** The file dialog of `garment ui`, since a browser's own gives no paths. */
export function PathPicker({ request, onClose }: { request: PickRequest; onClose(): void }): ReactNode {
  const { kind, title, extensions, startAt } = request
  const [, suggestedFolder, suggestedName] = (kind === 'save' && startAt?.match(/^(.*)[\\/](.*)$/)) || ['', startAt, '']
  const [folder, setFolder] = useState(suggestedFolder)
  const [name, setName] = useState(suggestedName ?? '')
  const { value: listing, problem } = useLoaded(() => shellClient.listFolder({ folder }), folder ?? '')
  const isWanted = (file: string): boolean => kind !== 'folder' && (!extensions || hasExtension(file, extensions))
  const entries = listing?.entries.filter((entry) => entry.isFolder || isWanted(entry.name)) ?? []

  function enter(next: string | undefined): void {
    setFolder(next)
    if (kind !== 'save') setName('')
  }

  return (
    <Dialog
      title={title}
      width={560}
      onClose={() => {
        void shellClient.answerPick({})
        onClose()
      }}
      action={{
        label: { file: 'Open', folder: 'Choose this folder', save: 'Save' }[kind],
        isDisabled: !folder || (kind !== 'folder' && !name),
        run: () => shellClient.answerPick({ path: folder, name }),
      }}
    >
      <div className="row">
        <IconButton icon={ArrowUp} label="Go up" isDisabled={!folder} onPress={() => enter(listing?.parent)} />
        <span className="ellipsis">{folder ?? 'Opened folders'}</span>
      </div>
      {problem && <ProblemNotice problem={problem} />}
      <ListBox
        aria-label="Files and folders"
        className="folder-list menu"
        renderEmptyState={() => <p className="muted padded">Nothing to choose here.</p>}
      >
        {entries.map((entry) => (
          <ListBoxItem
            key={entry.path}
            className="menu-item"
            textValue={entry.name}
            onAction={() => (entry.isFolder ? enter(entry.path) : setName(entry.name))}
          >
            {entry.isFolder ? <Folder className="muted" /> : <File className="muted" />}
            <span className="ellipsis">{entry.name}</span>
          </ListBoxItem>
        ))}
      </ListBox>
      <TextField
        label={kind === 'folder' ? 'Folder inside it (optional)' : 'File name'}
        value={name}
        onChange={setName}
      />
      <p className="muted small">
        To reach another folder, start with <code>garment ui --allow FOLDER</code>.
      </p>
    </Dialog>
  )
}
