import module from 'node:module'
import { userCachePath } from '../engine/io/files/user-data'

/** Has Node keep the code that this thread loads from now on in compiled form. Node 20 has no such cache. */
export function enableCompileCache(): void {
  const { enableCompileCache } = module as { enableCompileCache?(folder: string): unknown }
  enableCompileCache?.(userCachePath('compiled'))
}
