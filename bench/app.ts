/** Measures the app in real Electron, on a copy of the real data. It needs a build, and Electron as the tests do. */
import { join } from 'node:path'
import { hasElectron, launchApp, streamLog } from '../test/helpers/app'
import { copyFolder, median, ms, type Row, writeConfig } from './harness'

type App = Awaited<ReturnType<typeof launchApp>>

const LISTED_GARMENTS = 500
const WARM_UP_RUNS = 10
const MEASURED_RUNS = 50
/** The skirt, without repair. */
const TUNED = 'app_skirt'
/** The skirt as a new config has it, with repair and corrective shapes. */
const SHAPED = 'app_shaped'

/** `workspace` is a writable copy of the real data. No rows without Electron. */
export async function benchApp(workspace: string): Promise<Row[]> {
  if (!hasElectron) return []
  writeConfig(workspace, TUNED, { extends: 'skirt.json', skin: { repair: false } })
  writeConfig(workspace, SHAPED, { extends: 'skirt.json', skin: { correctives: true } })
  // As on every start but the first, the browser's caches are there.
  const userData = join(workspace, 'user data')
  const starts: number[] = []
  const withApp = async <Result>(use: (app: App) => Promise<Result>): Promise<Result> => {
    const app = await launchApp({ workspace, userData, size: [1440, 900] })
    try {
      starts.push((await shownAt(app, '.garment-row', '')) - app.startedAt)
      return await use(app)
    } finally {
      await app.close()
    }
  }
  await withApp(async () => {})
  const listing = await withApp((app) => listingMs(app, workspace))
  return withApp(async (app) => {
    const rows = [
      ['launch to a usable window', ms(median(starts)), '1500 ms'],
      [`${LISTED_GARMENTS} garments listed`, ms(listing), '1000 ms'],
      ['keystroke to resolved.json preview', ms(await keystrokeMs(app)), '50 ms'],
      [
        'a changed threshold to its deep verdict',
        ms(await rerunMs(app, 'expect.penetration.max_verts', 'Shift+F5')),
        '200 ms',
      ],
      [
        'a changed offset_mm to a light result, no repair',
        ms(await rerunMs(app, 'parts.Skirt.offset_mm', 'F5')),
        '500 ms',
      ],
      ['the same with repair, while shapes are still to fit', ms(await earlyVerdictMs(app)), '1500 ms'],
      [`memory over ${MEASURED_RUNS} runs`, await memoryOverRuns(app, workspace), 'flat'],
      ['longest block while 200,000 log lines arrive', await logBlock(app, workspace), '100 ms'],
      ['longest block in a deep run of the pleated skirt', await runBlock(app), '100 ms'],
      ['longest block on clicking one of its islands', await islandBlock(app), '100 ms'],
    ]
    return rows.map(([work, measured, target]) => ({ work: `App: ${work}`, measured, target }))
  })
}

const tunedPath = (workspace: string): string => join(workspace, 'configs', `${TUNED}.json`)

/** The clock's time when the text was first there. Playwright's own waits poll ever more slowly. */
function shownAt(app: App, selector: string, text: string): Promise<number> {
  return app.page.evaluate(`new Promise(function look(resolve) {
    if (document.querySelector('${selector}')?.textContent.includes('${text}')) resolve(Date.now())
    else setTimeout(look, 10, resolve)
  })`)
}

/** From choosing the folder to rows on screen, each with its true state. */
async function listingMs(app: App, data: string): Promise<number> {
  const large = join(data, 'large')
  for (const folder of ['anim', 'bodies', 'configs', 'draped']) copyFolder(join(data, folder), join(large, folder))
  for (let index = 0; index < LISTED_GARMENTS; index++)
    writeConfig(large, `listed_${index}`, { extends: 'skirt.json', export: { set: `A${index % 50}` } })
  await untilDrawn(app)
  await app.answerDialogs(large)
  const start = Date.now()
  await app.menu('workspace.open')
  return (await shownAt(app, '.garment-row', 'listed_')) - start
}

/** So that the loading of a garment is not counted as something else. */
async function untilDrawn(app: App): Promise<void> {
  await app.page.locator('.viewport[aria-busy=false] canvas[data-drawn]').waitFor()
  await app.page.waitForTimeout(1000)
}

async function field(app: App, key: string): Promise<ReturnType<App['page']['locator']>> {
  await app.page.getByRole('searchbox', { name: 'Find' }).fill(key.split('.').at(-1) ?? '')
  return app.page.locator(`.config-field[data-key="${key}"] input`)
}

/** From a key press until `condition`, an expression, turns true in the page. */
async function keyToMs({ page }: App, key: string, condition: string): Promise<number> {
  await page.evaluate(`void (window.answered = new Promise((resolve) => addEventListener('keydown', (event) => {
    let wasTrue = ${condition}
    const observer = new MutationObserver(() => {
      const isTrue = ${condition}
      if (isTrue && !wasTrue) resolve(performance.now() - event.timeStamp), observer.disconnect()
      wasTrue = isTrue
    })
    observer.observe(document.body, { subtree: true, childList: true, characterData: true })
  }, { once: true, capture: true })))`)
  await page.keyboard.press(key)
  return page.evaluate('window.answered')
}

async function keystrokeMs(app: App): Promise<number> {
  const { page } = app
  await app.selectGarment(TUNED)
  await app.openTab('Config')
  await page.getByRole('button', { name: 'Show resolved.json' }).click()
  await untilDrawn(app)
  await page.locator('.config-field[data-key="parts.Skirt.slot"] input').press('End')
  const times: number[] = []
  for (const key of 'abcdefghi') {
    times.push(
      await keyToMs(app, key, `document.querySelector('.config-line-changed')?.textContent.includes('${key}"')`),
    )
    await page.waitForTimeout(120)
  }
  await app.menu('config.discard')
  return median(times)
}

/** From the key that saves and runs to the result in the window. The first round only fills the cache. */
async function rerunMs(app: App, configKey: string, runKey: string): Promise<number> {
  const input = await field(app, configKey)
  const hasEnded = `document.querySelector('.queue-status').textContent.includes('${TUNED}: ')`
  const times: number[] = []
  for (const value of [5, 6, 7, 8]) {
    await input.fill(String(value))
    await untilDrawn(app)
    times.push(await keyToMs(app, runKey, hasEnded))
  }
  return median(times.slice(1))
}

/** From the key that saves and runs to the early G5, which has ended when the fit starts. It leaves `TUNED` selected. */
async function earlyVerdictMs(app: App): Promise<number> {
  await app.selectGarment(SHAPED)
  const times: number[] = []
  for (const value of [5, 6, 7]) {
    await app.openTab('Config')
    await (await field(app, 'parts.Skirt.offset_mm')).fill(String(value))
    await app.openTab('Steps')
    await untilDrawn(app)
    times.push(await keyToMs(app, 'F5', `document.body.textContent.includes('fitting shapes')`))
    await shownAt(app, '.queue-status', `${SHAPED}: `)
  }
  await app.selectGarment(TUNED)
  return median(times.slice(1))
}

/** The longest task on the page's thread. Chromium reports none under 50 ms. */
async function longestBlock(app: App, work: () => Promise<unknown>): Promise<string> {
  await app.page.evaluate(`window.longest = 0; window.tasks = new PerformanceObserver((list) => {
    for (const task of list.getEntries()) longest = Math.max(longest, task.duration)
  }); tasks.observe({ type: 'longtask' })`)
  await work()
  const longest = await app.page.evaluate<number>('tasks.disconnect(), longest')
  return longest > 0 ? ms(longest) : 'under 50 ms'
}

async function logBlock(app: App, workspace: string): Promise<string> {
  await app.openTab('Steps')
  await app.page.getByRole('button', { name: 'Show the log' }).click()
  return longestBlock(app, () => streamLog(app, tunedPath(workspace), 200_000))
}

async function runBlock(app: App): Promise<string> {
  await app.page.getByRole('searchbox', { name: 'Find' }).clear()
  await app.selectGarment('pleated_skirt')
  await untilDrawn(app)
  return longestBlock(app, async () => {
    await app.menu('run.deep')
    await shownAt(app, '.queue-status', 'pleated_skirt: ')
  })
}

async function islandBlock(app: App): Promise<string> {
  const { page } = app
  await page.getByRole('button', { name: 'Assign islands to parts' }).click()
  await page.locator('.island-row').first().waitFor()
  await untilDrawn(app)
  const view = await page.locator('.scene-canvas').boundingBox()
  if (!view) throw new Error('The 3D view is not on show.')
  const block = await longestBlock(app, async () => {
    await page.mouse.click(view.x + view.width / 2, view.y + view.height / 2)
    await shownAt(app, '[aria-label=Islands]', 'left out')
  })
  await app.menu('config.discard')
  return block
}

/** All of the app's processes together, after the page has collected its garbage. */
async function memoryOverRuns(app: App, workspace: string): Promise<string> {
  const order = { configPaths: [tunedPath(workspace)], qc: 'light', force: true }
  const figures: number[] = []
  for (const runs of [WARM_UP_RUNS, MEASURED_RUNS / 2, MEASURED_RUNS / 2]) {
    for (let run = 0; run < runs; run++) await app.call('runs', 'start', order)
    await untilDrawn(app)
    await app.page.requestGC()
    const processes = await app.electron.evaluate((electron) => electron.app.getAppMetrics())
    figures.push(Math.round(processes.reduce((sum, { memory }) => sum + memory.workingSetSize, 0) / 1024))
  }
  return `${figures.join(', ')} MB at the start, middle and end`
}
