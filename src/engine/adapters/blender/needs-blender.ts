/**
 * Whether Blender must read the file. This has its own module, so that a run on other formats loads no Blender code.
 */
export function needsBlender(path: string): boolean {
  return /\.(fbx|blend)$/i.test(path)
}
