import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export default function setup(project) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'garment-')))
  // Each test has a user folder of its own, and they all share one download of the photo models.
  process.env.GARMENT_MODELS ??= join(tmpdir(), 'garment-test-models')
  project.provide('tempRoot', root)
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 3 })
}
