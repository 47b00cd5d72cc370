// `npm start`: opens the app in Electron, or in a browser where Electron cannot run. Takes a workspace folder.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
// npm moves to the package's folder, and leaves the one that the user was in here.
const workspace = process.argv[2] && resolve(process.env.INIT_CWD ?? '.', process.argv[2])

function findElectron() {
  try {
    return process.env.ELECTRON_EXEC_PATH ?? createRequire(import.meta.url)('electron')
  } catch {
    return undefined
  }
}

function whyNotElectron(electron) {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return 'There is no display'
  return electron && existsSync(electron) ? undefined : "Electron's binary is missing and could not be downloaded"
}

function run(program, args) {
  // Editors built on Electron pass this to their terminals, and it would start ours as plain Node.
  const { ELECTRON_RUN_AS_NODE: _inherited, ...env } = process.env
  process.exitCode = spawnSync(program, args, { stdio: 'inherit', env }).status ?? 1
}

const electron = findElectron()
const reason = whyNotElectron(electron)
if (reason) {
  console.log(`${reason}, so the app opens in your browser instead.`)
  run(process.execPath, [join(root, 'out', 'main', 'cli.js'), 'ui', ...(workspace ? [workspace] : [])])
} else {
  run(electron, [root, ...(workspace ? [`--workspace=${workspace}`] : [])])
}
