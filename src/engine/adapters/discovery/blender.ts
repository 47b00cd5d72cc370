import type { Program } from './locate'
import { type Machine, pathsOf, variable } from './machine'
import { below, onPath, registryValue, steamFolders, unpackFolders } from './places'

/**
 * The Blender that a studio's `garment.py` uses by default, and so the one that its scripts and checkpoints were made
 * with.
 */
const STUDIO_DEFAULT = 'C:\\Program Files\\Blender Foundation\\Blender 5.1\\blender.exe'
const IN_BUNDLE = ['Contents', 'MacOS', 'Blender']

async function* windowsPlaces(machine: Machine): AsyncIterable<string[]> {
  yield [STUDIO_DEFAULT]
  yield below(machine, variable(machine, 'ProgramFiles'), 'Blender Foundation', /^Blender/i, 'blender.exe')
  yield onPath(machine, 'blender')
  for (const classes of ['HKCU\\Software\\Classes', 'HKCR']) {
    const command = await registryValue(machine, `${classes}\\blendfile\\shell\\open\\command`)
    const file = /^"?(.+?\.exe)/i.exec(command ?? '')?.[1]
    if (file) yield within(machine, file)
  }
  yield steamFolders(machine).flatMap((folder) => below(machine, folder, 'Blender', 'blender.exe'))
}

async function* unixPlaces(machine: Machine): AsyncIterable<string[]> {
  const bundles = (folder: string): string[] => below(machine, folder, /^Blender.*\.app$/i, ...IN_BUNDLE)
  yield onPath(machine, 'blender')
  yield ['/Applications', ...below(machine, machine.home, 'Applications')].flatMap(bundles)
  yield ['/usr/bin/blender', '/snap/bin/blender']
  yield ['/var/lib', ...below(machine, machine.home, '.local', 'share')].flatMap((root) =>
    below(machine, root, 'flatpak', 'exports', 'bin', 'org.blender.Blender'),
  )
  yield steamFolders(machine).flatMap((folder) => [
    ...below(machine, folder, 'Blender', 'blender'),
    ...below(machine, folder, 'Blender').flatMap(bundles),
  ])
  yield unpackFolders(machine).flatMap((folder) => below(machine, folder, /^blender/i, 'blender'))
}

function within(machine: Machine, path: string): string[] {
  const { join } = pathsOf(machine)
  // The launcher returns before Blender has finished, so its exit code says nothing.
  const file = path.replace(/blender-launcher\.exe$/i, 'blender.exe')
  return [file, join(path, 'blender.exe'), join(path, 'blender'), join(path, ...IN_BUNDLE)]
}

export const BLENDER: Program = {
  id: 'blender',
  option: '--blender',
  variables: ['BLENDER'],
  places: (machine) => (machine.platform === 'win32' ? windowsPlaces(machine) : unixPlaces(machine)),
  within,
  async probe(machine, path) {
    if (/\\WindowsApps\\/i.test(path)) return "is the Microsoft Store's Blender, which other programs may not run"
    const version = /^Blender (\d+\.\d+(?:\.\d+)?)/m.exec((await machine.ask(path, ['--version'])) ?? '')?.[1]
    return version ? { path, version } : 'does not answer --version as Blender does'
  },
}
