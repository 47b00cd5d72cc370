/** Measures the app in real Electron, on a copy of the real data. It needs a build, and Electron as the tests do. */
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { writeAtomic } from '../src/engine/files/atomic'
import { hasElectron, launchApp, streamLog } from '../test/helpers/app'

interface Row {
  work: string
  measured: string
  target: string
}

type App = Awaited<ReturnType<typeof launchApp>>

const LISTED_GARMENTS = 500
const WARM_UP_RUNS = 10
const MEASURED_RUNS = 50

const ms = (value: number): string => `${Math.round(value)} ms`
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]

/** `workspace` is a writable copy of the real data, with the configs `skirt` and `pleated_skirt`. No rows without Electron. */
export async function benchApp(workspace: string): Promise<Row[]> {
  if (!hasElectron) return []
  const starts: number[] = []
  for (let round = 0; round < 3; round++) starts.push(await withApp(workspace, async (_app, startMs) => startMs))
  const listing = await withApp(workspace, (app) => listingMs(app, workspace))
  return withApp(workspace, async (app) => [
    { work: 'App: launch to a usable window', measured: ms(median(starts)), target: '1500 ms' },
    { work: 'App: keystroke to resolved.json preview', measured: ms(await keystrokeMs(app)), target: '50 ms' },
    { work: `App: ${LISTED_GARMENTS} garments listed`, measured: ms(listing), target: '1000 ms' },
    { work: 'App: longest block in a deep run of the pleated skirt', measured: await runBlock(app), target: '100 ms' },
    {
      work: 'App: longest block while 200,000 log lines arrive',
      measured: await logBlock(app, workspace),
      target: '100 ms',
    },
    { work: `App: memory over ${MEASURED_RUNS} runs`, measured: await memoryOverRuns(app, workspace), target: 'flat' },
  ])
}

async function withApp<Result>(
  workspace: string,
  use: (app: App, startMs: number) => Promise<Result>,
): Promise<Result> {
  const app = await launchApp({ workspace })
  try {
    await app.page.waitForURL('garment://**', { waitUntil: 'commit' })
    await untilShown(app, '.garment-row', '')
    return await use(app, performance.now() - app.startedAt)
  } finally {
    await app.close()
  }
}

/** Playwright's own waits poll ever more slowly, which would be counted as the app's time. */
function untilShown(app: App, selector: string, text: string): Promise<void> {
  return app.page.evaluate(`new Promise(function look(resolve) {
    if (document.querySelector('${selector}')?.textContent.includes('${text}')) resolve()
    else setTimeout(look, 10, resolve)
  })`)
}

/** From choosing the folder to rows on screen, each with its true state. */
async function listingMs(app: App, data: string): Promise<number> {
  const large = mkdtempSync(join(tmpdir(), 'garment-bench-'))
  try {
    const config = JSON.parse(readFileSync(join(data, 'configs', 'skirt.json'), 'utf8'))
    const shared = { ...config, source: join(data, config.source), body: join(data, config.body) }
    cpSync(join(data, 'anim'), join(large, 'anim'), { recursive: true })
    await writeAtomic(join(large, 'configs', 'base.json'), JSON.stringify(shared))
    for (let index = 0; index < LISTED_GARMENTS; index++) {
      const own = { name: `listed_${index}`, extends: 'base.json', export: { set: `A${index % 50}` } }
      writeFileSync(join(large, 'configs', `${own.name}.json`), JSON.stringify(own))
    }
    await app.answerDialogs(large)
    const start = performance.now()
    await app.menu('workspace.open')
    await untilShown(app, '.garment-row', 'listed_')
    const took = performance.now() - start
    await app.call('workspace', 'close', undefined)
    return took
  } finally {
    rmSync(large, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** Waits until the viewport has drawn the garment, so that its loading is not counted as something else. */
async function show(app: App, name: string): Promise<void> {
  await app.selectGarment(name)
  await app.page.locator('.viewport[aria-busy=false]').waitFor()
  await app.page.waitForTimeout(1500)
}

async function keystrokeMs(app: App): Promise<number> {
  const { page } = app
  await show(app, 'skirt')
  await app.openTab('Config')
  await page.locator('.config-field[data-key="parts.Skirt.slot"] input').click()
  await page.keyboard.press('End')
  const times: number[] = []
  for (const key of 'abcdefghi') {
    await page.evaluate(`void (window.previewed = new Promise((resolve) => addEventListener('keydown', (event) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector('.config-line-changed')?.textContent.includes('${key}"')) return
        observer.disconnect()
        resolve(performance.now() - event.timeStamp)
      })
      observer.observe(document.querySelector('.config-preview'), { subtree: true, childList: true, characterData: true })
    }, { once: true, capture: true })))`)
    await page.keyboard.press(key)
    times.push(await page.evaluate('window.previewed'))
    await page.waitForTimeout(120)
  }
  for (const _typed of times) await page.keyboard.press('Backspace')
  return median(times)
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

async function runBlock(app: App): Promise<string> {
  await show(app, 'pleated_skirt')
  return longestBlock(app, async () => {
    await app.menu('run.deep')
    await untilShown(app, '.queue-status', 'pleated_skirt: ')
  })
}

async function logBlock(app: App, workspace: string): Promise<string> {
  await show(app, 'skirt')
  return longestBlock(app, () => streamLog(app, join(workspace, 'configs', 'skirt.json'), 200_000))
}

/** All of the app's processes together, after the page has collected its garbage. */
async function memoryOverRuns(app: App, workspace: string): Promise<string> {
  const order = { configPaths: [join(workspace, 'configs', 'skirt.json')], qc: 'light', force: true }
  async function megabytesAfter(runs: number): Promise<number> {
    for (let run = 0; run < runs; run++) await app.call('runs', 'start', order)
    await app.page.waitForTimeout(1000)
    await app.page.requestGC()
    const processes = await app.electron.evaluate((electron) => electron.app.getAppMetrics())
    return Math.round(processes.reduce((sum, { memory }) => sum + memory.workingSetSize, 0) / 1024)
  }
  const figures = [
    await megabytesAfter(WARM_UP_RUNS),
    await megabytesAfter(MEASURED_RUNS / 2),
    await megabytesAfter(MEASURED_RUNS / 2),
  ]
  return `${figures.join(', ')} MB at the start, middle and end`
}
