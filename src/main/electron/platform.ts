import { app, type BrowserWindow, dialog, Notification, nativeTheme, safeStorage, shell } from 'electron'
import { userDataPath } from '../../engine/io/files/user-data'
import type { PickRequest } from '../../shared/api/shell'
import type { Platform } from '../host/core/platform'
import { setApplicationMenu } from './menu'
import { bringForward } from './window'

export function electronPlatform(window: BrowserWindow): Platform {
  return {
    // A portable install keeps everything in its one folder.
    documentsFolder: process.env.GARMENT_USER_DATA ? userDataPath('workspaces') : app.getPath('documents'),
    locale: app.getSystemLocale(),
    reveal: async (path) => shell.showItemInFolder(path),
    openLink: (url) => shell.openExternal(url),
    pickPath: (request) => pickPath(window, request),
    async confirm({ question, detail, action }) {
      const choices = { buttons: [action, 'Cancel'], defaultId: 1, cancelId: 1, noLink: true }
      const { response } = await dialog.showMessageBox(window, {
        type: 'question',
        message: question,
        detail,
        ...choices,
      })
      return response === 0
    },
    cipher,
    resolveProxy: (url) => window.webContents.session.resolveProxy(url),
    window: {
      setMenu: setApplicationMenu,
      setTheme(theme) {
        nativeTheme.themeSource = theme
      },
      setProgress(fraction) {
        if (!window.isDestroyed()) window.setProgressBar(fraction ?? -1)
      },
      notify(title, body) {
        if (window.isDestroyed() || window.isFocused() || !Notification.isSupported()) return
        new Notification({ title, body }).on('click', () => bringForward(window)).show()
      },
    },
  }
}

async function pickPath(window: BrowserWindow, request: PickRequest): Promise<string | undefined> {
  const { kind, title, extensions, startAt } = request
  const filters = extensions && [{ name: extensions.join(', ').toUpperCase(), extensions }]
  const options = { title, defaultPath: startAt, filters }
  if (kind === 'save') return (await dialog.showSaveDialog(window, options)).filePath || undefined
  const { filePaths } = await dialog.showOpenDialog(window, {
    ...options,
    properties: kind === 'file' ? ['openFile'] : ['openDirectory', 'createDirectory'],
  })
  return filePaths[0]
}

function cipher(): ReturnType<NonNullable<Platform['cipher']>> {
  // On Linux without a keyring, Electron "encrypts" with a password that everyone knows.
  const isSham = process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text'
  if (isSham || !safeStorage.isEncryptionAvailable()) return undefined
  return { encrypt: (text) => safeStorage.encryptString(text), decrypt: (bytes) => safeStorage.decryptString(bytes) }
}
