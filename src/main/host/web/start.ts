import { dirname, resolve } from 'node:path'

import { userDataPath } from '../../../engine/io/files/user-data'
import { Host } from '../core/host'
import { isWorkspace, openFirstWorkspace } from '../core/open-workspace'
import type { Platform } from '../core/platform'
import { serveToBrowser } from './server'

export interface BrowserAppOptions {
  workspace?: string
  /** Further folders that the page's file dialog may show. */
  allow: string[]
  /** The port to listen on. 0 takes any free one. */
  port: number
}

async function openOutside(target: string): Promise<void> {
  await (await import('open')).default(target)
}

function browserPlatform(): Platform {
  return {
    documentsFolder: userDataPath('workspaces'),
    reveal: (path) => openOutside(dirname(path)),
    openLink: openOutside,
  }
}

/** Starts the app for a browser. The page reaches the folder that it was started in, and those that are named. */
export async function startBrowserApp(options: BrowserAppOptions): Promise<{ url: string; host: Host }> {
  const host = new Host(browserPlatform())
  for (const folder of [options.workspace ?? '.', ...options.allow]) host.access.grant(folder)
  const url = await serveToBrowser(host, options.port)
  try {
    const named = options.workspace ?? ((await isWorkspace('.')) ? '.' : undefined)
    await openFirstWorkspace(host, named && resolve(named))
  } catch (error) {
    await host.close()
    throw error
  }
  return { url, host }
}
