import { MESH_EXTENSIONS } from '../../shared/api/new-garment'
import { hasExtension } from '../../shared/api/shell'
import { InputError } from '../../shared/errors'
import { LIMITS } from '../../shared/limits'
import { showNewPattern } from '../pattern/new-pattern-dialog'
import { definePlugin } from '../shell/define-plugin'
import { remembered } from '../state/settings'
import { shellClient, useWorkspace } from '../state/workspace'
import { isDialogOpen, showDialog } from '../ui/dialog'
import { newGarmentClient } from './client'
import { NewGarmentDialog } from './new-garment-dialog'
import './new-garment.css'

const hasWorkspace = (): boolean => useWorkspace.getState().workspace !== undefined

function startGarment(meshPath: string | undefined): void {
  if (meshPath) showDialog((close) => <NewGarmentDialog meshPath={meshPath} onClose={close} />)
}

async function startFromDropped(files: File[]): Promise<void> {
  const [mesh, second] = files.filter((file) => hasExtension(file.name, MESH_EXTENSIONS))
  if (!hasWorkspace()) throw new InputError({ message: 'A garment needs a workspace.', fix: 'Open or make one first.' })
  if (files.length === 1 && hasExtension(files[0].name, ['json']))
    return showNewPattern({ pattern: await pathOfDropped(files[0], files) })
  if (!mesh)
    throw new InputError({
      file: files[0].name,
      message: 'It is not a mesh.',
      fix: `Drop one of: .${MESH_EXTENSIONS.join(', .')}, or a GarmentCode .json.`,
    })
  if (second) throw new InputError({ message: 'That is more than one mesh.', fix: 'Drop them one at a time.' })
  startGarment(await pathOfDropped(mesh, files))
}

/** Electron leaves the file where it is, so that a new export is noticed. A browser can only send a copy. */
async function pathOfDropped(main: File, files: File[]): Promise<string> {
  const path = await window.garment?.admitDropped(main)
  if (path) return path
  if (files.reduce((bytes, file) => bytes + file.size, 0) > LIMITS.sourceBytes) {
    throw new InputError({ file: main.name, message: 'It is over 1 GB.', fix: 'Export a lighter mesh.' })
  }
  const copies = [main, ...files.filter((file) => file !== main)].map(async (file) => {
    return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) }
  })
  return (await newGarmentClient.upload(await Promise.all(copies)))[0]
}

/** Other views, and controls that take a drop themselves, are left alone. The page never navigates to a file. */
function isOurs(event: DragEvent): boolean {
  if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return false
  event.preventDefault()
  return !isDialogOpen() && (!hasWorkspace() || (remembered('view') ?? 'garments') === 'garments')
}

function listenForDrops(): void {
  const { dataset } = document.body
  window.addEventListener('dragover', (event) => {
    if (isOurs(event) && hasWorkspace()) dataset.dragging = 'Drop a mesh or a pattern to start a garment'
  })
  window.addEventListener('dragleave', (event) => {
    if (!event.relatedTarget) delete dataset.dragging
  })
  window.addEventListener('drop', (event) => {
    delete dataset.dragging
    const files = [...(event.dataTransfer?.files ?? [])]
    if (isOurs(event) && files.length > 0) void startFromDropped(files)
  })
}

export default definePlugin({
  commands: [
    {
      id: 'garment.new',
      label: 'New garment…',
      menu: 'File',
      section: 'a-new',
      shortcut: 'Ctrl+N',
      isEnabled: hasWorkspace,
      run: () =>
        shellClient
          .pick({ kind: 'file', title: 'Choose a garment mesh', extensions: MESH_EXTENSIONS })
          .then(startGarment),
    },
  ],
  start: listenForDrops,
})
