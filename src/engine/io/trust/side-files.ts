/** Finds the files that a mesh names: its MTLs, textures and buffers. */
import { isAbsolute, join, resolve, win32 } from 'node:path'
import { fileInAnyCase } from '../files/any-case'
import { isStrangeHost, mayRead, outOfReach } from './reach'

export interface FoundFile {
  path: string
  /** False when the file is in another folder, or under another spelling, than was written. */
  asWritten: boolean
}

export interface SideSearch {
  mesh: string
  folders: string[]
  /** Is called with each path that is tried, since a file that appears there later changes the answer. */
  dependOn(path: string): void
  /** Whether the file can pass nothing private on to an export, as is true of an MTL. */
  isHarmless?: boolean
}

/**
 * Finds a side file as written, or else by ever shorter ends of its path under each folder, in any letter case.
 * Throws if the only match is one that the mesh may not use.
 */
export function findSideFile(spellings: string[], search: SideSearch): FoundFile | undefined {
  let refused: string | undefined
  for (const spelling of spellings) {
    for (const [attempt, wanted] of placesFor(spelling, search).entries()) {
      const path = fileInAnyCase(wanted)
      if (path && !search.isHarmless && !mayRead(search.mesh, path)) {
        refused ??= path
        continue
      }
      search.dependOn(path ?? wanted)
      if (path) return { path, asWritten: path === wanted && attempt === 0 && !isForeign(spelling) }
    }
  }
  if (refused) throw outOfReach(search.mesh, refused)
  return undefined
}

function isForeign(written: string): boolean {
  return win32.isAbsolute(written) && !isAbsolute(written)
}

function placesFor(written: string, { mesh, folders }: SideSearch): string[] {
  const segments = written.split(/[\\/]+/).filter((segment) => segment && segment !== '.')
  const places = isAbsolute(written) ? [resolve(written)] : []
  const first = Math.max(win32.isAbsolute(written) ? 1 : 0, segments.length - 16)
  for (let start = first; start < segments.length; start++) {
    for (const folder of folders) places.push(join(folder, ...segments.slice(start)))
  }
  return places.filter((place) => !isStrangeHost(mesh, place))
}
