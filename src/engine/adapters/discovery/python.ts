import type { Program } from './locate'
import { variable } from './machine'
import { below, onPath } from './places'

const INTRODUCE = "import sys; print('python=%d.%d.%d ' % sys.version_info[:3] + sys.executable)"

/** Makes a Python child stream its lines, in UTF-8. */
export const PYTHON_ENV = { PYTHONUTF8: '1', PYTHONUNBUFFERED: '1' }

export const PYTHON: Program = {
  id: 'python',
  variables: [],
  async *places(machine) {
    if (machine.platform !== 'win32') return yield onPath(machine, 'python3', 'python')
    yield onPath(machine, 'py', 'python', 'python3')
    yield below(machine, variable(machine, 'LOCALAPPDATA'), 'Programs', 'Python', /^Python3/i, 'python.exe')
    yield below(machine, variable(machine, 'ProgramFiles'), /^Python3/i, 'python.exe')
  },
  within: (machine, path) => [
    path,
    ...below(machine, path, 'python.exe'),
    ...below(machine, path, 'Scripts', 'python.exe'),
    ...below(machine, path, 'bin', 'python3'),
  ],
  // The Microsoft Store's Python stub and its real Python share a folder, so only running one tells them apart.
  async probe(machine, path) {
    const answer = await machine.ask(path, [...(/\\py\.exe$/i.test(path) ? ['-3'] : []), '-c', INTRODUCE])
    const [, version, executable] = /^python=(3\.[\d.]+) (.+)$/m.exec(answer ?? '') ?? []
    if (version) return { path: executable, version }
    return /\\WindowsApps\\/i.test(path) ? "is the Microsoft Store's stub, not Python" : 'does not run Python 3'
  },
}
