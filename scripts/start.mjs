// `npm start`: opens the app in Electron, or in a browser where Electron cannot run. Takes a workspace folder.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
// npm moves to the package's folder, and leaves the one that the user was in here.
const workspace = process.argv[2] && resolve(process.env.INIT_CWD ?? '.', process.argv[2])

/** The `electron` package fetches its binary on first use. A child process keeps a failed fetch's stack trace quiet. */
function findElectron() {
  if (process.env.ELECTRON_EXEC_PATH) return process.env.ELECTRON_EXEC_PATH
  console.log('Starting Garment Studio. The first start downloads Electron.')
  const { stdout } = spawnSync(process.execPath, ['-p', 'require("electron")'], { cwd: root, encoding: 'utf8' })
  return stdout.trim().split('\n').at(-1)
}

function run(program, args) {
  // Editors built on Electron pass this to their terminals, and it would start ours as plain Node.
  const { ELECTRON_RUN_AS_NODE: _inherited, ...env } = process.env
  process.exitCode = spawnSync(program, args, { stdio: 'inherit', env }).status ?? 1
}

const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY
const electron = hasDisplay && findElectron()
if (electron && existsSync(electron)) {
  run(electron, [root, ...(workspace ? [`--workspace=${workspace}`] : [])])
} else {
  const reason = hasDisplay ? "Electron's binary is missing" : 'There is no display'
  console.log(`${reason}, so the app opens in your browser instead.`)
  run(process.execPath, [join(root, 'out', 'main', 'cli.js'), 'ui', ...(workspace ? [workspace] : [])])
}
