/** Drives the built app: in real Electron, or through `garment ui` in Chromium. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import type { Readable } from 'node:stream'
import { _electron, chromium, type ElectronApplication, expect, type Page } from '@playwright/test'
import axe from 'axe-core'
import { builtPath, packageRoot } from '../../src/engine/package-paths'
import { newSummary } from '../../src/engine/pipeline/runner/summary'
import { CHANNELS } from '../../src/shared/api/channels'
import type { Reply } from '../../src/shared/api/define'
import type { Settings } from '../../src/shared/settings'

/** Long enough for a whole run on a busy machine. Nothing that passes waits this long. */
const PATIENCE_MS = 100_000

/** Playwright's `expect`, which waits for the page. */
export const expectPage = expect.configure({ timeout: PATIENCE_MS })

const onPath = (name: string) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync)

const installedElectron = join(
  packageRoot,
  'node_modules/electron/dist',
  process.platform === 'win32' ? 'electron.exe' : 'electron',
)
const electronPath = process.env.GARMENT_TEST_ELECTRON || installedElectron
const needsDisplay = process.platform === 'linux' && !process.env.DISPLAY

export const hasElectron = existsSync(electronPath) && (!needsDisplay || Boolean(onPath('Xvfb')))
export const hasChromium = Boolean(onPath('chromium'))

/** Spinners and camera flights are drawn in software here. Tests do without them, and the bench keeps them. */
const STILL = process.env.VITEST ? ['--force-prefers-reduced-motion'] : []

interface LaunchOptions {
  workspace?: string
  settings?: Partial<Settings>
  /** Kept after the app closes, for a second start. */
  userData?: string
  size?: [width: number, height: number]
  scale?: number
  env?: Record<string, string>
}

async function startDisplay() {
  const server = spawn('Xvfb', ['-displayfd', '3', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  })
  const [number] = await once(server.stdio[3] as Readable, 'data')
  return { name: `:${String(number).trim()}`, stop: () => server.kill() }
}

function prepareUserData(given?: string, settings?: Partial<Settings>) {
  const folder = given ?? mkdtempSync(join(tmpdir(), 'garment user '))
  if (settings) writeFileSync(join(folder, 'settings.json'), JSON.stringify({ version: 1, ...settings }))
  return { folder, remove: () => given || rmSync(folder, { recursive: true, force: true, maxRetries: 3 }) }
}

async function axeFaults(page: Page) {
  // React Aria's announcer keeps a spoken message for a while after the control that it names has gone.
  const { violations } = await page.evaluate<axe.AxeResults>(
    'axe.run({ exclude: "[data-live-announcer]" }, { resultTypes: ["violations"] })',
  )
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`))
}

/** What both kinds of app offer. */
function pageTools(page: Page) {
  const errors: string[] = []
  page.setDefaultTimeout(PATIENCE_MS)
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  return {
    page,
    /** Uncaught errors and console errors, refusals by the content policy included. */
    errors,
    selectGarment: (name: string) =>
      page.getByRole('treegrid', { name: 'Garments' }).getByText(name, { exact: true }).first().click(),
    /** A tab of the bottom pane is a button in the status strip while that pane is put away. */
    openTab: (name: string) =>
      page.getByRole('tab', { name }).or(page.locator('.hidden-tabs').getByRole('button', { name })).first().click(),
    /** Waits for the run that is going on, and any behind it. */
    untilIdle: () => expectPage(page.locator('.queue-status').getByRole('progressbar')).toBeHidden(),
    /** Serious and critical findings of axe. It reads over many frames, so one from a page in mid-change is looked at again. */
    async accessibilityFaults() {
      await page.evaluate(axe.source)
      let faults = await axeFaults(page)
      for (let look = 0; look < 3 && faults.length > 0; look++) {
        await page.waitForTimeout(1000)
        faults = await axeFaults(page)
      }
      return faults
    },
    /** Saves `<name>.dark.png` and `<name>.light.png` in the folder that `GARMENT_TEST_SCREENSHOTS` names, if it names one. */
    async screenshot(name: string) {
      const folder = process.env.GARMENT_TEST_SCREENSHOTS
      if (!folder) return
      mkdirSync(folder, { recursive: true })
      const own = await page.locator('html').getAttribute('data-theme')
      for (const theme of [own === 'dark' ? 'light' : 'dark', own]) {
        await page.evaluate(`document.documentElement.dataset.theme = '${theme}'`)
        await page.screenshot({ path: join(folder, `${name}.${theme}.png`) })
      }
    },
  }
}

function clickMenuItem({ Menu }: typeof import('electron'), id: string) {
  const item = Menu.getApplicationMenu()?.getMenuItemById(id)
  if (item?.enabled) item.click()
  return item?.enabled
}

/** Starts Electron with its own user data, and its own display where there is none. Always `close` it. */
export async function launchApp({
  workspace,
  settings,
  userData,
  size = [1280, 720],
  scale = 1,
  env = {},
}: LaunchOptions = {}) {
  const display = needsDisplay ? await startDisplay() : undefined
  const data = prepareUserData(userData, settings)
  const release = () => [display?.stop(), data.remove()]
  const startedAt = Date.now()
  const electron = await _electron
    .launch({
      executablePath: electronPath,
      args: [
        packageRoot,
        `--force-device-scale-factor=${scale}`,
        ...STILL,
        ...(workspace ? [`--workspace=${workspace}`] : []),
      ],
      colorScheme: null,
      env: {
        ...(process.env as Record<string, string>),
        ...(display && { DISPLAY: display.name }),
        GARMENT_USER_DATA: data.folder,
        ...env,
      },
    })
    .catch((error) => {
      release()
      throw error
    })
  const page = await electron.firstWindow({ timeout: PATIENCE_MS })
  const tools = pageTools(page)
  const resize = (width: number, height: number) =>
    electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setSize(...to), [
      width,
      height,
    ] as const)
  await resize(...size)
  await page.waitForURL('garment://**', { waitUntil: 'commit' })
  return {
    ...tools,
    electron,
    startedAt,
    userData: data.folder,
    resize,
    /** Calls the API as the page does, and gives the raw reply. */
    call: (area: string, method: string, input?: unknown) =>
      page.evaluate<Reply>(`garment.call('${area}', '${method}', ${JSON.stringify(input)})`),
    /** Makes the system's file dialogs answer with this path. */
    answerDialogs: (path: string) =>
      electron.evaluate(({ dialog }, path) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] })
        dialog.showSaveDialog = async () => ({ canceled: false, filePath: path })
      }, path),
    /** Chooses a command in the real menu bar, once the page has put it there and enabled it. */
    menu: (id: string) => expectPage.poll(() => electron.evaluate(clickMenuItem, id), { message: id }).toBe(true),
    close: () => electron.close().finally(release),
  }
}

/** Drops real files on the window, as the file manager would. */
export async function dropFiles(page: Page, files: string[], at = { x: 500, y: 300 }) {
  const session = await page.context().newCDPSession(page)
  const data = { items: [], files, dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, ...at, data })
  }
  await session.detach()
}

/** Sends the window a made-up run of `Line 1`, `Line 2` and so on, in the batches that the host would use. */
export function streamLog(app: { electron: ElectronApplication }, configPath: string, lineCount: number) {
  const run = { channel: CHANNELS.event, summary: newSummary(configPath), lineCount }
  return app.electron.evaluate(async ({ BrowserWindow }, { channel, summary, lineCount }) => {
    const [{ webContents }] = BrowserWindow.getAllWindows()
    const send = (payload: unknown) => webContents.send(channel, { area: 'runs', name: 'events', payload })
    send([{ type: 'run-start', summary }])
    for (let sent = 0; sent < lineCount; sent += 4000) {
      const line = (_: unknown, at: number) => ({
        type: 'log',
        ms: sent,
        level: 'info',
        step: 'fit',
        message: `Line ${sent + at + 1}`,
      })
      send(Array.from({ length: Math.min(4000, lineCount - sent) }, line))
      await new Promise((resolve) => setTimeout(resolve, 40))
    }
  }, run)
}

/** Starts `garment ui` and gives its link. Always `stop` it. */
export async function startUiServer(args: string[], { settings }: Pick<LaunchOptions, 'settings'> = {}) {
  const data = prepareUserData(undefined, settings)
  const server = spawn(process.execPath, [builtPath('main', 'cli.js'), 'ui', '--no-open', ...args], {
    env: { ...process.env, GARMENT_USER_DATA: data.folder },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(server, 'exit')
  const [line] = await Promise.race([once(server.stdout, 'data'), exited])
  return {
    url: new URL(String(line).match(/http:\S+/)?.[0] ?? '').href,
    async stop() {
      server.kill()
      await exited
      data.remove()
    },
  }
}

/** Opens a link of `garment ui` in Chromium. Always `close` it. */
export async function openInChromium(url: string) {
  const browser = await chromium.launch({ executablePath: onPath('chromium'), args: STILL })
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } })
  const tools = pageTools(page)
  await page.goto(url)
  return { ...tools, close: () => browser.close() }
}
