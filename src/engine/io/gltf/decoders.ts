/**
 * The Draco and meshopt decoders. This module is imported only for a file that needs one, since starting a decoder
 * takes longer than reading a plain file.
 */
import type { PlatformIO } from '@gltf-transform/core'
import { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions'

let dracoDecoder: Promise<unknown> | undefined

export async function addDecoders(io: PlatformIO, used: string[]): Promise<void> {
  io.registerExtensions([EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression])
  if (used.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    dracoDecoder ??= import('draco3dgltf').then((draco) => draco.default.createDecoderModule())
    io.registerDependencies({ 'draco3d.decoder': await dracoDecoder })
  }
  if (used.includes(EXTMeshoptCompression.EXTENSION_NAME)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder')
    await MeshoptDecoder.ready
    io.registerDependencies({ 'meshopt.decoder': MeshoptDecoder })
  }
}
