import { resolve } from 'node:path'
import { app, dialog, Menu, nativeTheme } from 'electron'
import { userDataPath } from '../engine/io/files/user-data'
import { settingsStore } from '../engine/project/settings/settings'
import { describeProblem, toProblem } from '../shared/errors'
import { serveOverIpc } from './electron/ipc'
import { lockDownPages, PAGE_URL, servePage } from './electron/page'
import { electronPlatform } from './electron/platform'
import { bringForward, createWindow } from './electron/window'
import { Host } from './host/core/host'
import { openFirstWorkspace } from './host/core/open-workspace'

function showError(title: string, error: unknown): void {
  dialog.showErrorBox(title, describeProblem(toProblem(error)))
}

async function start(): Promise<void> {
  await app.whenReady()
  servePage()
  nativeTheme.themeSource = (await settingsStore.read().catch(() => undefined))?.theme ?? 'system'
  const { window, saved } = await createWindow()
  const host = new Host(electronPlatform(window))
  serveOverIpc(host, window)

  app.on('second-instance', () => bringForward(window))
  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void Promise.all([saved, host.close()]).then(() => app.exit())
  })

  const named = app.commandLine.getSwitchValue('workspace')
  await Promise.all([
    window.loadURL(PAGE_URL),
    openFirstWorkspace(host, named && resolve(named)).catch((error) => showError('No workspace opened', error)),
  ])
}

app.setPath('userData', userDataPath('chromium'))
if (app.requestSingleInstanceLock()) {
  // Windows shows notices only for an app that has an id.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? 'studio.garment.app' : process.execPath)
  Menu.setApplicationMenu(null)
  lockDownPages()
  start().catch((error) => {
    showError('Garment Studio could not start', error)
    app.exit(1)
  })
} else {
  app.quit()
}
