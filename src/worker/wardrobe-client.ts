import { createRequire } from 'node:module'
import type { SessionOptions } from '../wardrobe/wardrobe'
import type { EngineWorker, RemoteService } from './engine-worker'

/**
 * The wardrobe's jobs on a worker. Node unloads a native library with the last thread that loaded it, and on Windows
 * libSQL's own threads then crash the process (tursodatabase/libsql-js#235). The calling thread loads it too, to keep it.
 */
export function wardrobeOn(worker: EngineWorker, options?: SessionOptions): RemoteService<'wardrobe'> {
  createRequire(import.meta.url)('libsql')
  return worker.service('wardrobe', options)
}
