import type { CharacterCorrections } from '../../../shared/character'
import type { Body } from '../../../shared/model'
import { type FileMark, markFile, matchesMark } from '../../io/files/file-mark'
import { needsBlender } from '../blender/needs-blender'
import type { BlenderContext } from '../blender/run-script'

interface LoadedBody {
  body: Body
  /** The body's file and those that it refers to. */
  files: Map<string, Promise<FileMark>>
}

/** How many bodies stay in memory. A workspace mostly has two: a female and a male. */
const KEPT_BODIES = 2
const kept = new Map<string, LoadedBody>()

/** Reads a body, or gives the same object as before, search trees and all, while its files have not changed. */
export async function loadBody(
  path: string,
  context?: BlenderContext,
  corrections: CharacterCorrections = {},
): Promise<LoadedBody> {
  const key = JSON.stringify([path, corrections])
  let loaded = kept.get(key)
  kept.delete(key)
  if (!loaded || !(await isCurrent(loaded))) {
    const files = new Map([[path, markFile(path)]])
    const dependOn = (file: string): void => void files.set(file, files.get(file) ?? markFile(file))
    const body = needsBlender(path)
      ? await (await import('../blender/read-converted')).readConvertedBody(path, dependOn, context, corrections)
      : await (await import('../../io/gltf/read-body')).readBody(path, dependOn, corrections)
    loaded = { files, body }
  }
  kept.set(key, loaded)
  for (const oldest of [...kept.keys()].slice(0, -KEPT_BODIES)) kept.delete(oldest)
  return loaded
}

/** A config's body, with the config's corrections to its character. */
export function loadBodyOf(
  config: { body: string; character?: CharacterCorrections },
  context?: BlenderContext,
): Promise<LoadedBody> {
  return loadBody(config.body, context, config.character)
}

async function isCurrent({ files }: LoadedBody): Promise<boolean> {
  for (const [path, mark] of files) if (!(await matchesMark(path, await mark))) return false
  return true
}
