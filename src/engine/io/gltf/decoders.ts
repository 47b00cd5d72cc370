/** Imported only for a compressed file: each decoder costs more to start than a plain file does to read. */
import type { PlatformIO } from '@gltf-transform/core'
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions'

let dracoDecoder: Promise<unknown> | undefined

export async function addDraco(io: PlatformIO): Promise<void> {
  dracoDecoder ??= import('draco3dgltf').then((draco) => draco.default.createDecoderModule())
  io.registerExtensions([KHRDracoMeshCompression]).registerDependencies({ 'draco3d.decoder': await dracoDecoder })
}

export async function addMeshopt(io: PlatformIO): Promise<void> {
  const { MeshoptDecoder } = await import('meshoptimizer/decoder')
  await MeshoptDecoder.ready
  io.registerExtensions([EXTMeshoptCompression]).registerDependencies({ 'meshopt.decoder': MeshoptDecoder })
}
