/** Ways to come up with paths at which a program may be. */
import { type Machine, pathsOf, variable } from './machine'

const byVersion = new Intl.Collator('en', { numeric: true })

/** Removes the quotes that Explorer's "Copy as path" and some installers put round a path. */
export function unquoted(path: string): string {
  return path.trim().replace(/^"(.*)"$/, '$1')
}

export function pathFolders(machine: Machine): string[] {
  const { delimiter, isAbsolute } = pathsOf(machine)
  // A relative entry would run whatever an opened folder happens to hold.
  return (variable(machine, 'PATH') ?? '').split(delimiter).map(unquoted).filter(isAbsolute)
}

/** Each name in each folder of `PATH`. Windows gets `.exe` alone, since a `.cmd` needs a shell. */
export function onPath(machine: Machine, ...names: string[]): string[] {
  const ending = machine.platform === 'win32' ? '.exe' : ''
  return names.flatMap((name) => pathFolders(machine).map((folder) => pathsOf(machine).join(folder, name + ending)))
}

/** Paths below `root`. A pattern stands for every entry that it matches, the highest version first. */
export function below(machine: Machine, root: string | undefined, ...segments: (string | RegExp)[]): string[] {
  const { join } = pathsOf(machine)
  const step = (folder: string, segment: string | RegExp): string[] =>
    typeof segment === 'string'
      ? [join(folder, segment)]
      : machine
          .list(folder)
          .filter((name) => segment.test(name))
          .sort((a, b) => byVersion.compare(b, a))
          .map((name) => join(folder, name))
  return segments.reduce((found, segment) => found.flatMap((folder) => step(folder, segment)), root ? [root] : [])
}

/** A string in the Windows registry; without `name`, the key's default value. */
export async function registryValue(machine: Machine, key: string, name?: string): Promise<string | undefined> {
  const [reg] = below(machine, variable(machine, 'SystemRoot') ?? 'C:\\Windows', 'System32', 'reg.exe')
  const answer = await machine.ask(reg, ['query', key, ...(name ? ['/v', name] : ['/ve'])])
  return /\sREG_(?:EXPAND_)?SZ\s+(.+)/.exec(answer ?? '')?.[1].trim()
}

/** The `steamapps/common` folder of each Steam library. */
export function steamFolders(machine: Machine): string[] {
  const roots = [
    ...below(machine, variable(machine, 'ProgramFiles(x86)'), 'Steam'),
    ...below(machine, machine.home, '.local', 'share', 'Steam'),
    ...below(machine, machine.home, 'Library', 'Application Support', 'Steam'),
  ]
  const libraries = roots.flatMap((root) => {
    const listing = machine.readText(pathsOf(machine).join(root, 'steamapps', 'libraryfolders.vdf')) ?? ''
    return [root, ...Array.from(listing.matchAll(/"path"\s+"([^"]+)"/g), ([, path]) => path.replaceAll('\\\\', '\\'))]
  })
  return libraries.flatMap((library) => below(machine, library, 'steamapps', 'common'))
}

/** Where people unpack a program that comes as an archive. */
export function unpackFolders(machine: Machine): string[] {
  const own = ['Downloads', 'Desktop', 'Applications'].flatMap((name) => below(machine, machine.home, name))
  return machine.platform === 'win32' ? own : ['/opt', ...own]
}
