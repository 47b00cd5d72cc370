/** Serves the app's page, and keeps it from loading anything else. */
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, net, protocol, session } from 'electron'
import { isWithin } from '../../engine/io/files/within'
import { builtPath } from '../../engine/package-paths'
import { PAGE_HEADERS } from '../host/core/page-headers'

const SCHEME = 'garment'

const developmentUrl = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

export const PAGE_URL: string = developmentUrl ? new URL(developmentUrl).href : `${SCHEME}://app/index.html`

/** Applies the restrictions to every page. It must be called before the app is ready. */
export function lockDownPages(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ])
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-navigate', (event) => event.preventDefault())
    contents.on('will-attach-webview', (event) => event.preventDefault())
  })
}

export function servePage(): void {
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write'
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)))
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission))
  // The spell checker would fetch its dictionaries from Google.
  session.defaultSession.setSpellCheckerEnabled(false)
  session.defaultSession.setSpellCheckerLanguages([])

  const root = builtPath('renderer')
  protocol.handle(SCHEME, async (request) => {
    const file = join(root, decodeURIComponent(new URL(request.url).pathname))
    if (!isWithin(root, file)) return new Response(null, { status: 404 })
    const { body, headers } = await net.fetch(pathToFileURL(file).href)
    return new Response(body, { headers: { ...Object.fromEntries(headers), ...PAGE_HEADERS } })
  })
}
