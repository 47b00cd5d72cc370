import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { expect, it, onTestFinished, vi } from 'vitest'
import { WorkspaceWatcher } from '../../../src/main/host/catalog/watcher'
import { workspaceWith } from '../../helpers/config-workspace'

it("sees changes in a garment's subfolders without holding them open, which would lock it on Windows", async () => {
  const inputs = ['work/inner/export/inner.glb', 'garments/skirt.obj']
  const at = workspaceWith(Object.fromEntries(inputs.map((file) => [file, 'old'])))
  const watch = vi.spyOn(fs, 'watch')
  syncBuiltinESMExports()
  const seen = new Set()
  const watcher = new WorkspaceWatcher(at(), (paths) => {
    for (const path of paths) seen.add(path)
  })
  onTestFinished(async () => {
    await watcher.close()
    watch.mockRestore()
    syncBuiltinESMExports()
  })
  const paths = inputs.map((file) => at(file))
  await Promise.all([watcher.ready, watcher.follow(paths)])
  const held = watch.mock.calls.map(([path]) => String(path))
  expect(held).toContain(at('garments'))
  expect(held.filter((path) => path.startsWith(at('work/inner/export')))).toEqual([])
  // A poller takes its first look a moment after it starts, and misses what was written before that.
  await vi.waitFor(
    () => {
      const unseen = paths.filter((path) => !seen.has(path))
      for (const path of unseen) fs.appendFileSync(path, ' new')
      expect(unseen).toEqual([])
    },
    { interval: 1200, timeout: 20_000 },
  )
})
