/**
 * Lays out what ships. `app/` becomes the archive, and `beside/` is copied next to the program:
 *
 *   bin/                      the `garment` command
 *   resources/cli/            Node and the package as plain files, with the Python scripts and the models
 *   resources/node_modules/   native modules, which Node's search finds from the archive and from `cli/` alike
 *
 * The command has a Node of its own because Electron cannot stand in for one: its RunAsNode fuse is off, and as a
 * windowed program it has no console on Windows, so no Ctrl-C, colours or Unicode.
 */
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { cp, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { NOTICES_FILE, thirdPartyNotices } from '../build/notices.mjs'
import { readManifest, withDependencies } from '../build/shipped-packages.mjs'
import { windowsIcon } from './icon.mjs'

const copyInto = (folder, paths) => Promise.all(paths.map((path) => cp(path, join(folder, path), { recursive: true })))
const writeManifest = (folder, manifest) => writeFile(join(folder, 'package.json'), JSON.stringify(manifest, null, 2))

export async function stage(folder, { platform, node }) {
  const [app, beside] = [join(folder, 'app'), join(folder, 'beside')]
  const cli = join(beside, 'resources', 'cli')
  const { name, productName, version, description, author, license, type, main } = readManifest('.')
  const manifest = { name, productName, version, description, author, license, type, main }

  await copyInto(app, ['out/main', 'out/preload', 'out/renderer'])
  await copyInto(cli, ['out/main', 'out/renderer', 'out/vendor'])
  await cp('resources', join(cli, 'resources'), { recursive: true, filter: (path) => !path.endsWith('__pycache__') })
  await Promise.all([writeManifest(app, manifest), writeManifest(cli, manifest)])
  await copyCommand(beside, cli, { platform, node })

  const installed = await installNativeModules(join(folder, 'installed'), platform)
  if (platform === 'win32') await copyVisualCRuntime(installed, node)
  await writeFile(join(beside, NOTICES_FILE), thirdPartyNotices(installed))
  await rename(join(installed, 'node_modules'), join(beside, 'resources', 'node_modules'))
  await cp('LICENSE', join(beside, 'LICENSE.txt'))
  await writeFile(join(folder, 'icon.ico'), await windowsIcon())
  return { app, beside, icon: join(folder, 'icon.ico') }
}

async function copyCommand(beside, cli, { platform, node }) {
  for (const file of platform === 'win32' ? ['garment', 'garment.cmd'] : ['garment'])
    await cp(join('build', 'bin', file), join(beside, 'bin', file))
  await cp(node, join(cli, platform === 'win32' ? 'node.exe' : 'node'), { dereference: true })
  // Node's archives have its licence here. Its installers leave it out, and then the one in Chromium's notices serves.
  const licence = join(dirname(node), platform === 'win32' ? '.' : '..', 'LICENSE')
  if (existsSync(licence)) await cp(licence, join(beside, 'LICENSE.node.txt'))
}

/** Installs the target's own builds of the run-time dependencies, at the locked versions. */
async function installNativeModules(folder, platform) {
  const { dependencies, devDependencies } = readManifest('.')
  // Only Electron on Linux needs it: see `load-sharp.ts`.
  if (platform === 'linux') dependencies['@img/sharp-wasm32'] = devDependencies['@img/sharp-wasm32']
  await mkdir(folder)
  await Promise.all([writeManifest(folder, { dependencies }), copyInto(folder, ['package-lock.json'])])
  const target = `--os=${platform} --cpu=x64 --libc=glibc`
  const plainly = '--ignore-scripts --no-bin-links --no-audit --no-fund --prefer-offline --loglevel=error'
  // npm is a batch file on Windows, which takes a shell. No path is in the line.
  execSync(`npm install --prefix=. ${target} ${plainly}`, { cwd: folder, stdio: 'inherit' })

  // npm also installs what the optional packages of other systems depend on.
  const needed = withDependencies(Object.keys(dependencies), folder)
  const { packages } = JSON.parse(await readFile(join(folder, 'node_modules', '.package-lock.json'), 'utf8'))
  const spare = Object.keys(packages)
    .map((path) => join(folder, path))
    .filter((path) => !needed.includes(path) || path.endsWith('-musl'))
  await Promise.all(spare.map((path) => rm(path, { recursive: true, force: true })))
  return folder
}

/** libSQL needs a library that a fresh Windows lacks, and that only an administrator could install for everyone. */
async function copyVisualCRuntime(installed, node) {
  const name = 'vcruntime140.dll'
  const places = [dirname(node), join(process.env.SystemRoot ?? '/', 'System32')]
  const library = places.map((place) => join(place, name)).find(existsSync)
  if (!library) throw new Error(`Install the x64 Visual C++ Redistributable, or put its ${name} beside ${node}.`)
  await cp(library, join(installed, 'node_modules', '@libsql', 'win32-x64-msvc', name))
}
