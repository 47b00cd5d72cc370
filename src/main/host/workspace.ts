import { mkdir } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { type WorkspaceInfo, workspaceApi } from '../../shared/api/workspace'
import { InputError } from '../../shared/errors'
import { serve } from './core/host'
import { openWorkspace } from './core/open-workspace'
import { records } from './core/workers'

const NEW_FOLDERS = ['configs', 'bodies', 'anim', 'sources', 'textures']

export default serve(workspaceApi, (host) => {
  host.on('workspace', (folder) => host.send(workspaceApi, 'opened', describe(folder)))
  return {
    current: () => describe(host.openFolder),
    async choose() {
      const folder = await host.pickPath({ kind: 'folder', title: 'Open a workspace' })
      if (folder) await openWorkspace(host, folder)
    },
    async create() {
      const folder = await host.pickPath({ kind: 'folder', title: 'Choose a folder for the new workspace' })
      if (!folder) return
      await Promise.all(NEW_FOLDERS.map((name) => mkdir(join(folder, name), { recursive: true })))
      await openWorkspace(host, folder)
    },
    async openSample() {
      const folder = join(host.platform.documentsFolder, 'Garment Studio Sample')
      await records(host).writeSample(folder)
      await openWorkspace(host, folder)
    },
    async openRecent({ folder }) {
      if (!(await host.settings()).recentWorkspaces.includes(folder)) {
        throw new InputError({ file: folder, message: 'It is not a recent workspace.', fix: 'Use Open workspace.' })
      }
      await openWorkspace(host, folder)
    },
    forgetRecent: ({ folder }) =>
      host.updateSettings((settings) => ({
        ...settings,
        recentWorkspaces: settings.recentWorkspaces.filter((recent) => recent !== folder),
      })),
    close: () => host.setWorkspace(undefined),
  }
})

function describe(folder: string | undefined): WorkspaceInfo | undefined {
  if (!folder) return undefined
  // Studios commonly name the workspace "clothing", so that name alone would not tell two apart.
  const name = basename(folder)
  return { folder, name: name.toLowerCase() === 'clothing' ? `${basename(dirname(folder))} / ${name}` : name }
}
