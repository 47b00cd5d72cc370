import { validateBytes } from 'gltf-validator'

/** The errors that Khronos's validator finds in a GLB, one line each. A valid file gives none. */
export async function validateGlb(bytes: Uint8Array): Promise<string[]> {
  const { issues } = await validateBytes(new Uint8Array(bytes), { maxIssues: 0, writeTimestamp: false })
  return issues.messages
    .filter(({ severity }) => severity === 0)
    .map(({ code, pointer, message }) => `${code} at ${pointer}: ${message}`)
}
