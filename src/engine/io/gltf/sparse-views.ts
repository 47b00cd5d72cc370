import { Accessor, type GLTF } from '@gltf-transform/core'

/**
 * Gives each sparse accessor buffer views of its own, in place. glTF-Transform packs them into shared views, and Godot
 * 4.6 drops a morph target whose view is not exactly its size.
 */
export function splitSparseViews({ accessors = [], bufferViews = [] }: GLTF.IGLTF): void {
  const shared = [...bufferViews]
  for (const { sparse, type, componentType } of accessors) {
    if (!sparse) continue
    const indexBytes = Accessor.getComponentSize(sparse.indices.componentType as GLTF.AccessorComponentType)
    const valueBytes = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType)
    for (const [part, bytes] of [
      [sparse.indices, indexBytes],
      [sparse.values, valueBytes],
    ] as const) {
      const { buffer, byteOffset = 0 } = shared[part.bufferView]
      // The first user of a shared view takes over its place, so that no view is left unused.
      if (bufferViews[part.bufferView] !== shared[part.bufferView]) part.bufferView = bufferViews.length
      bufferViews[part.bufferView] = {
        buffer,
        byteOffset: byteOffset + (part.byteOffset ?? 0),
        byteLength: sparse.count * bytes,
      }
      part.byteOffset = 0
    }
  }
}
