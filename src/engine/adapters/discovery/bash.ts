import type { Program } from './locate'
import { type Machine, pathsOf, variable } from './machine'
import { below, onPath, registryValue } from './places'

const WSL_LAUNCHER = /\\(System32|Sysnative|SysWOW64|WindowsApps)\\/i

/**
 * Lists the folders where Git may be. `bash` on the PATH is never tried, since on Windows it is WSL's launcher, which
 * has other paths and tools.
 */
async function* gitFolders(machine: Machine): AsyncIterable<string[]> {
  const { dirname } = pathsOf(machine)
  for (const hive of ['HKLM', 'HKCU'])
    yield below(machine, await registryValue(machine, `${hive}\\SOFTWARE\\GitForWindows`, 'InstallPath'))
  // Git is in `cmd`, `bin` or `mingw64\bin`.
  const gits = onPath(machine, 'git').filter((path) => machine.isFile(path))
  yield gits.flatMap((git) => [dirname(dirname(git)), dirname(dirname(dirname(git)))])
  yield [
    ...below(machine, variable(machine, 'ProgramFiles'), 'Git'),
    ...below(machine, variable(machine, 'ProgramFiles(x86)'), 'Git'),
    ...below(machine, variable(machine, 'LOCALAPPDATA'), 'Programs', 'Git'),
    ...below(machine, variable(machine, 'SCOOP') ?? `${machine.home}\\scoop`, 'apps', 'git', 'current'),
  ]
}

export const BASH: Program = {
  id: 'gitBash',
  variables: [],
  async *places(machine) {
    if (machine.platform !== 'win32') yield [...onPath(machine, 'bash'), '/bin/bash']
    else
      for await (const folders of gitFolders(machine))
        yield folders.flatMap((folder) => below(machine, folder, 'bin', 'bash.exe'))
  },
  // `git-bash.exe` opens a terminal window; the shell is beside it.
  within: (machine, path) => [
    path.replace(/git-bash\.exe$/i, 'bin\\bash.exe'),
    ...below(machine, path, 'bin', 'bash.exe'),
    ...below(machine, path, 'bash.exe'),
  ],
  async probe(machine, path) {
    if (WSL_LAUNCHER.test(path)) return "is WSL's launcher, not Git Bash"
    const answer = await machine.ask(path, ['-c', 'echo bash=$BASH_VERSION; uname -s'])
    const version = /^bash=(\d+(?:\.\d+)+)/m.exec(answer ?? '')?.[1]
    if (!version) return 'does not answer as bash does'
    return machine.platform !== 'win32' || /^(MINGW|MSYS)/m.test(answer ?? '') ? { path, version } : 'is not Git Bash'
  },
}
