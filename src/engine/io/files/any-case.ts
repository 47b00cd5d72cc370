import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'

/** The file that Windows would open for a path, on a system that tells letter cases apart too. */
export function fileInAnyCase(path: string): string | undefined {
  try {
    const found = inAnyCase(path)
    return found && statSync(found).isFile() ? found : undefined
  } catch {
    return undefined // A folder on the way is closed to us, or is a file.
  }
}

function inAnyCase(path: string): string | undefined {
  if (existsSync(path)) return path
  const folder = dirname(path) === path ? undefined : inAnyCase(dirname(path))
  if (!folder) return undefined
  const wanted = basename(path)
  const fold = (name: string): string => name.normalize().toLowerCase()
  const name = existsSync(join(folder, wanted)) ? wanted : readdirSync(folder).find((own) => fold(own) === fold(wanted))
  return name && join(folder, name)
}
