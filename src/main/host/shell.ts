import { readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { version } from '../../../package.json'
import { isWithin } from '../../engine/io/files/within'
import { type FolderListing, shellApi } from '../../shared/api/shell'
import type { Access } from './core/access'
import { serve } from './core/host'

export default serve(shellApi, (host) => {
  let isReady = false
  return {
    about: () => ({ version }),
    ready() {
      if (!isReady) host.emit('ready')
      isReady = true
    },
    setMenu: (entries) => host.platform.window?.setMenu(entries, (id) => host.send(shellApi, 'command', id)),
    async pick({ startAt, ...request }) {
      const start = await host.access.check(startAt ?? '.').catch(() => host.openFolder)
      return host.pickPath({ ...request, startAt: start })
    },
    reveal: async ({ path }) => host.platform.reveal(await host.access.check(path)),
    listFolder: ({ folder }) => listFolder(host.access, folder),
    async answerPick({ path, name = '' }) {
      host.answerPick?.(path && (await host.access.check(join(path, name))))
      host.answerPick = undefined
    },
  }
})

async function listFolder(access: Access, wanted: string | undefined): Promise<FolderListing> {
  const roots = access.roots()
  if (!wanted) {
    const outermost = roots.filter((root) => !roots.some((other) => other !== root && isWithin(other, root)))
    return { entries: await describe(outermost.map((path) => ({ name: path, path }))) }
  }
  const folder = await access.check(wanted)
  const names = (await readdir(folder)).filter((name) => !name.startsWith('.'))
  const hasParent = dirname(folder) !== folder && roots.some((root) => isWithin(root, dirname(folder)))
  const entries = await describe(names.map((name) => ({ name, path: join(folder, name) })))
  return { folder, parent: hasParent ? dirname(folder) : undefined, entries }
}

async function describe(files: { name: string; path: string }[]): Promise<FolderListing['entries']> {
  const stats = await Promise.all(files.map(({ path }) => stat(path).catch(() => undefined)))
  return files
    .flatMap((file, index) => (stats[index] ? [{ ...file, isFolder: stats[index].isDirectory() }] : []))
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || a.name.localeCompare(b.name))
}
