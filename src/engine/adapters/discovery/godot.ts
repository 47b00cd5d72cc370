import type { Program } from './locate'
import { type Machine, variable } from './machine'
import { below, onPath, pathFolders, steamFolders, unpackFolders } from './places'

const GODOT_NAME = /^godot/i
const PROGRAM_NAME = /^godot.*(\.exe|\.x86_64|\.arm64|\.64)$/i
const IN_BUNDLE = ['Contents', 'MacOS', 'Godot']

/**
 * Lists the Godot programs in a folder. The console wrapper, `_console.exe`, sorts first, and it alone passes output
 * on.
 */
function programsIn(machine: Machine, folder: string): string[] {
  const found = [...below(machine, folder, PROGRAM_NAME), ...below(machine, folder, /^Godot.*\.app$/i, ...IN_BUNDLE)]
  return found.flatMap(consoleFirst)
}

function consoleFirst(path: string): string[] {
  return [path.replace(/(?<!_console)\.exe$/i, '_console.exe'), path]
}

/** Programs in a folder or in Godot's own folders under it. A C# game needs the .NET build, and others run on it too. */
function unpackedIn(machine: Machine, folder: string, depth = 1): string[] {
  const deeper = depth > 0 ? below(machine, folder, GODOT_NAME) : []
  const found = [...programsIn(machine, folder), ...deeper.flatMap((each) => unpackedIn(machine, each, depth - 1))]
  return found.sort((a, b) => Number(/mono/i.test(b)) - Number(/mono/i.test(a)))
}

export const GODOT: Program = {
  id: 'godot',
  variables: ['GODOT', 'GODOT_BIN'],
  async *places(machine) {
    yield onPath(machine, 'godot-mono', 'godot', 'godot4')
    if (machine.platform === 'win32') yield pathFolders(machine).flatMap((folder) => programsIn(machine, folder))
    const installed = [
      ...below(machine, variable(machine, 'LOCALAPPDATA'), 'Microsoft', 'WinGet', 'Packages'),
      ...below(machine, variable(machine, 'ProgramFiles')),
      ...(machine.platform === 'darwin' ? ['/Applications'] : []),
      ...steamFolders(machine),
    ]
    for (const folder of [...installed, ...unpackFolders(machine)]) yield unpackedIn(machine, folder, 2)
  },
  within: (machine, path) => [
    ...consoleFirst(path),
    ...below(machine, path, ...IN_BUNDLE),
    ...unpackedIn(machine, path),
  ],
  async probe(machine, path) {
    const version = /^\d+\.\d+\.[\w.]+/m.exec((await machine.ask(path, ['--version'])) ?? '')?.[0]
    if (!version) return 'does not answer --version as Godot does'
    // An export template or an old editor ignores --import and exits with 0.
    const canImport = /--import\b/.test((await machine.ask(path, ['--help'])) ?? '')
    return canImport
      ? { path, version }
      : `is Godot ${version}, which has no --import: it is too old, or is not the editor`
  },
}
