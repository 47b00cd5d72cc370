/** Kept apart, so that a run on other formats loads nothing else of Blender's. */
export function needsBlender(path: string): boolean {
  return /\.(fbx|blend)$/i.test(path)
}
