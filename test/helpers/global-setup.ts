import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export default function setup(project) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'garment-')))
  project.provide('tempRoot', root)
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 3 })
}
