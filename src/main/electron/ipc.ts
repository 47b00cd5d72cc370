import { type BrowserWindow, type IpcMainInvokeEvent, ipcMain } from 'electron'
import { CHANNELS } from '../../shared/api/channels'
import { pathText } from '../../shared/api/define'
import { startAreas } from '../host/core/dispatch'
import type { Host } from '../host/core/host'
import { PAGE_URL } from './page'

/** Serves the API to our own page in our own window, and to no other sender. */
export function serveOverIpc(host: Host, window: BrowserWindow): void {
  function handle(channel: string, answer: (message: unknown) => unknown): void {
    ipcMain.handle(channel, ({ senderFrame }: IpcMainInvokeEvent, message: unknown) => {
      if (senderFrame !== window.webContents.mainFrame || senderFrame.url !== PAGE_URL) {
        throw new Error("Only the app's own page may call this.")
      }
      return answer(message)
    })
  }

  handle(CHANNELS.call, startAreas(host))
  handle(CHANNELS.drop, (path) => host.access.grant(pathText.parse(path)))
  host.on('send', (event) => {
    if (!window.isDestroyed()) window.webContents.send(CHANNELS.event, event)
  })
}
