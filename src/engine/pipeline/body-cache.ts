import type { Body } from '../../shared/model'
import { type FileMark, markFile, matchesMark } from '../files/file-mark'

interface LoadedBody {
  body: Body
  /** The body's file and those that it refers to. */
  files: Map<string, Promise<FileMark>>
}

/** A workspace mostly has two: a female and a male. */
const KEPT_BODIES = 2
const kept = new Map<string, LoadedBody>()

/** Reads a body, or gives the same object as before, search trees and all, while its files have not changed. */
export async function loadBody(path: string): Promise<LoadedBody> {
  let loaded = kept.get(path)
  kept.delete(path)
  if (!loaded || !(await isCurrent(loaded))) {
    const files = new Map([[path, markFile(path)]])
    const { readBody } = await import('../formats/gltf/read-body')
    loaded = { files, body: await readBody(path, (file) => void files.set(file, files.get(file) ?? markFile(file))) }
  }
  kept.set(path, loaded)
  for (const oldest of [...kept.keys()].slice(0, -KEPT_BODIES)) kept.delete(oldest)
  return loaded
}

async function isCurrent({ files }: LoadedBody): Promise<boolean> {
  for (const [path, mark] of files) if (!(await matchesMark(path, await mark))) return false
  return true
}
