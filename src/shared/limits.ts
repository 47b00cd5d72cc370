/** Inputs past these sizes are refused before they are loaded. */
export const LIMITS = {
  sourceBytes: 1024 ** 3,
  sourceTriangles: 5_000_000,
  imagePixels: 16_384 * 16_384,
  configBytes: 8 * 1024 ** 2,
  extendsDepth: 32,
  jsonDepth: 64,
} as const
