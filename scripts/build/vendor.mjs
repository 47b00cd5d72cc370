// The perception packages weigh over 100 MB, of which a fifth is used. Users get that fifth, not the packages.
import { cp } from 'node:fs/promises'
import { join } from 'node:path'

const VENDORED_FILES = [
  '@litertjs/core/wasm/litert_wasm_compat_internal.js',
  '@litertjs/core/wasm/litert_wasm_compat_internal.wasm',
  '@mediapipe/face_mesh/face_mesh_solution_packed_assets.data',
  '@mediapipe/pose/pose_landmark_full.tflite',
  '@mediapipe/pose/pose_solution_packed_assets.data',
]

/** Copies the files to where `vendoredPath` looks for them. */
export async function vendorFiles() {
  await Promise.all(VENDORED_FILES.map((file) => cp(join('node_modules', file), join('out', 'vendor', file))))
}
