/** Makes and drives a packaged app. Its fuses refuse Node's inspector, so Playwright comes in through Chromium's. */
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { chromium } from '@playwright/test'
import treeKill from 'tree-kill'
import { onTestFinished, vi } from 'vitest'
import { packageRoot } from '../../src/engine/package-paths'
import { tempFolder } from '../helpers/temp-folder'

const { GARMENT_TEST_PACKAGE, GARMENT_TEST_ELECTRON } = process.env
const isWindows = process.platform === 'win32'

export const canTestPackage = Boolean(GARMENT_TEST_PACKAGE || (GARMENT_TEST_ELECTRON && process.platform === 'linux'))

export const programIn = (folder) => join(folder, isWindows ? 'Garment Studio.exe' : 'garment-studio')

/** The folder that `GARMENT_TEST_PACKAGE` names, or else a new package around the test Electron. */
export async function packagedFolder() {
  if (GARMENT_TEST_PACKAGE) return GARMENT_TEST_PACKAGE
  const [electron, output] = [dirname(GARMENT_TEST_ELECTRON), tempFolder()]
  const version = readFileSync(join(electron, 'version'), 'utf8').trim()
  const options = ['--platform=linux', `--electron=${electron}`, `--electron-version=${version}`, `--output=${output}`]
  await promisify(execFile)(process.execPath, ['scripts/dist.mjs', ...options], { cwd: packageRoot })
  return join(output, 'linux-unpacked')
}

/** Runs the package's `garment` by name, as a user's shell would. The arguments must need no quotes. */
export function runGarment(folder, args, cwd) {
  // Windows spells it Path, and would take either of two spellings.
  const others = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== 'PATH')
  const PATH = isWindows ? join(folder, 'bin') : `${join(folder, 'bin')}:/usr/bin:/bin`
  const env = { ...Object.fromEntries(others), PATH, GARMENT_USER_DATA: join(cwd, 'user') }
  return new Promise((resolve) => {
    execFile(`garment ${args}`, { cwd, env, shell: true }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
  })
}

const ATTACH = { timeout: 60_000, interval: 200 }

/** Opens the app's window until the test ends. */
export async function openWindow(folder, userData) {
  const program = [programIn(folder), '--remote-debugging-port=0']
  // Chromium's sandbox is not to be had as root, nor in most containers.
  const [file, ...args] = isWindows ? program : ['xvfb-run', '-a', ...program, '--no-sandbox']
  // But for the fuse, this would start Node and no window.
  const env = { ...process.env, GARMENT_USER_DATA: userData, ELECTRON_RUN_AS_NODE: '1' }
  const child = spawn(file, args, { env, stdio: ['ignore', 'pipe', 'pipe'] })
  const exited = once(child, 'exit')
  onTestFinished(async () => {
    if (child.exitCode === null) treeKill(child.pid)
    await exited
  })
  const address = await new Promise((resolve, reject) => {
    const said = []
    for (const input of [child.stdout, child.stderr])
      createInterface({ input }).on('line', (line) => {
        said.push(line)
        if (line.includes('ws://')) resolve(line.slice(line.indexOf('ws://')))
      })
    exited.then(() => reject(new Error(`The app ended at once:\n${said.join('\n')}`)), reject)
  })
  // Attach only once the window has its page, so that Playwright cannot catch it between two documents.
  const targets = `http://${new URL(address).host}/json/list`
  await vi.waitUntil(async () => (await (await fetch(targets)).text()).includes('garment://'), ATTACH)
  const [context] = (await chromium.connectOverCDP(address, { timeout: ATTACH.timeout })).contexts()
  return context.pages()[0] ?? context.waitForEvent('page', { timeout: ATTACH.timeout })
}
