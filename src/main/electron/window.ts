import { BrowserWindow, nativeTheme, screen } from 'electron'
import * as z from 'zod'
import { jsonStore } from '../../engine/io/files/json-store'
import { builtPath } from '../../engine/package-paths'

const placementSchema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }).optional(),
  isMaximized: z.boolean().default(false),
})
const placementStore = jsonStore('window.json', placementSchema)

/** Opens the window where it last was, as far as today's screens allow. `saved` settles once it has closed. */
export async function createWindow(): Promise<{ window: BrowserWindow; saved: Promise<unknown> }> {
  const { bounds, isMaximized } = await placementStore.read().catch(() => placementSchema.parse({}))
  const area = (bounds ? screen.getDisplayMatching(bounds) : screen.getPrimaryDisplay()).workArea
  const width = Math.min(bounds?.width ?? 1520, area.width)
  const height = Math.min(bounds?.height ?? 940, area.height)
  const window = new BrowserWindow({
    width,
    height,
    ...(bounds && {
      x: Math.max(area.x, Math.min(bounds.x, area.x + area.width - width)),
      y: Math.max(area.y, Math.min(bounds.y, area.y + area.height - height)),
    }),
    minWidth: 840,
    minHeight: 460,
    title: 'Garment Studio',
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181c' : '#eceef1',
    webPreferences: {
      preload: builtPath('preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  if (isMaximized) window.maximize()

  // A page that crashed is reloaded. Nothing is lost, since runs and all other state live in the host.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.webContents.reload()
  })
  const saved = new Promise((resolve) => {
    window.on('close', () => {
      const placement = { bounds: window.getNormalBounds(), isMaximized: window.isMaximized() }
      placementStore.update(() => placement).then(resolve, resolve)
    })
  })
  return { window, saved }
}

export function bringForward(window: BrowserWindow): void {
  if (window.isDestroyed()) return
  if (window.isMinimized()) window.restore()
  window.show()
}
