import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { noOwners, withWorkerPool } from '../../../../src/engine/core/threads/pool'
import { takeItems } from '../../../../src/engine/core/threads/task'
import { EngineWorker } from '../../../../src/worker/engine-worker'
import { copyOfSample } from '../../../helpers/sample'

describe('shared work', () => {
  it('names each task after its file, where a helper thread looks for it', async () => {
    const files = Object.entries(import.meta.glob('../../../../src/engine/**/*-task.ts'))
    expect(files.length).toBeGreaterThan(0)
    for (const [path, load] of files) {
      const tasks = Object.values(await load()).filter((value) => value?.start)
      expect(tasks.map(({ name }) => `${name}-task.ts`)).toEqual([basename(path)])
    }
  })

  it('gives each item to one thread, and to the same one in the next round', async () => {
    const round = { input: undefined, items: [4, 0, 2, 1], owners: noOwners(5) }
    const take = async (thread) => [...(await takeItems(round, thread, async (item) => item)).keys()]
    const shares = await Promise.all([take(1), take(2)])
    expect(shares.flat().sort()).toEqual([0, 1, 2, 4])
    expect(shares.map((items) => items.length)).toEqual([2, 2])
    expect([await take(2), await take(1), await take(3)]).toEqual([shares[1], shares[0], []])
  })

  it('answers in the order asked, and stops where its progress throws', async () => {
    const done = []
    const task = { name: 'sweep', start: (base) => (step) => (item) => done.push(item) && base + step * item }
    await withWorkerPool(task, 100, async (pool) => {
      expect(await pool.map([3, 1], 10)).toEqual([130, 110])
      expect(await pool.map([], 10)).toEqual([])
      const progress = () => {
        throw new Error('Cancelled')
      }
      await expect(pool.map([5, 6, 7], 1, { progress })).rejects.toThrow('Cancelled')
    })
    expect(done).toEqual([3, 1, 5])
  })

  it.each(['tshirt', 'stiff_skirt'])('makes the same files of the %s on one core as on four', async (name) => {
    const { workspace, config } = await copyOfSample()
    const worker = new EngineWorker()
    const filesOn = async (cores) => {
      const request = { configPath: config(name), qc: 'deep', gateStop: false, force: true }
      const { outputs, workDir } = await worker.run(request, { cores })
      const reports = readdirSync(join(workDir, 'qc')).map((file) => join(workDir, 'qc', file))
      expect(outputs[0].startsWith(workspace)).toBe(true)
      return [...outputs, ...reports].map((path) => [path, readFileSync(path).toString('base64')])
    }
    const alone = await filesOn(1)
    expect(alone.some(([path]) => path.endsWith('g5.json'))).toBe(true)
    expect(await filesOn(4)).toEqual(alone)
    await worker.close()
  })
})
