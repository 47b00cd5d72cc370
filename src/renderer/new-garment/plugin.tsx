import { BODY_EXTENSIONS, MESH_EXTENSIONS } from '../../shared/api/new-garment'
import { hasExtension } from '../../shared/api/shell'
import { InputError } from '../../shared/errors'
import { showNewPattern } from '../pattern/new-pattern-dialog'
import { definePlugin } from '../shell/define-plugin'
import { remembered } from '../state/settings'
import { shellClient, useWorkspace } from '../state/workspace'
import { isDialogOpen, showDialog } from '../ui/dialog'
import { addToStock, pathOfDropped } from './dropped'
import { NewGarmentDialog } from './new-garment-dialog'
import './new-garment.css'

const isEmpty = (): boolean => useWorkspace.getState().garments?.size === 0
const hasWorkspace = (): boolean => useWorkspace.getState().workspace !== undefined

function startGarment(meshPath: string | undefined): void {
  if (meshPath) showDialog((close) => <NewGarmentDialog meshPath={meshPath} onClose={close} />)
}

async function startFromDropped(files: File[]): Promise<void> {
  const [mesh, second] = files.filter((file) => hasExtension(file.name, MESH_EXTENSIONS))
  if (!hasWorkspace()) throw new InputError({ message: 'A garment needs a workspace.', fix: 'Open or make one first.' })
  if (files.length === 1 && hasExtension(files[0].name, ['json']))
    return showNewPattern({ pattern: await pathOfDropped(files[0], files) })
  if (isEmpty() && files.some(mayBeStock)) return stockOrStart(files)
  if (!mesh)
    throw new InputError({
      file: files[0].name,
      message: 'It is not a mesh.',
      fix: `Drop one of: .${MESH_EXTENSIONS.join(', .')}, or a GarmentCode .json.`,
    })
  if (second) throw new InputError({ message: 'That is more than one mesh.', fix: 'Drop them one at a time.' })
  startGarment(await pathOfDropped(mesh, files))
}

const mayBeStock = (file: File): boolean => hasExtension(file.name, BODY_EXTENSIONS)

/** In an empty workspace, a character and clips are kept as such, wherever in the window they are dropped. */
async function stockOrStart(files: File[]): Promise<void> {
  const sideFiles = files.filter((file) => !mayBeStock(file) && !hasExtension(file.name, MESH_EXTENSIONS))
  let garment: string | undefined
  for (const file of files.filter((one) => !sideFiles.includes(one))) {
    const path = await pathOfDropped(file, sideFiles)
    if (!mayBeStock(file) || !(await addToStock(path))) garment ??= path
  }
  startGarment(garment)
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
    if (isOurs(event) && hasWorkspace() && !isEmpty()) dataset.dragging = 'Drop a mesh or a pattern to start a garment'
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
