/** Inputs past these sizes are refused before they are loaded. */
export const LIMITS = {
  sourceBytes: 1024 ** 3,
  /** The total size of the buffers and images that one glTF file names. */
  sideBytes: 2 * 1024 ** 3,
  sourceTriangles: 5_000_000,
  gltfValues: 10_000_000,
  clipSeconds: 3600,
  imageBytes: 512 * 1024 ** 2,
  imagePixels: 16_384 * 16_384,
  configBytes: 8 * 1024 ** 2,
  extendsDepth: 32,
  jsonDepth: 64,
} as const
