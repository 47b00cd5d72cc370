import { spawnSync } from 'node:child_process'
import { readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { takeLock, unlock } from '../../../../src/engine/io/files/lock'
import { tempFolder } from '../../../helpers/temp-folder'

const AT_ONCE = { patienceMs: 0 }

describe('a lock', () => {
  it('has one holder at a time, and names it', async () => {
    const folder = tempFolder()
    const ticket = await takeLock(folder, AT_ONCE)
    await expect(takeLock(folder, AT_ONCE)).rejects.toThrow(`process ${process.pid}`)
    const waited = await takeLock(folder, { onWait: () => unlock(ticket) })
    expect(readdirSync(folder).map((name) => join(folder, name))).toEqual([waited])
  })

  it('is not held by a process that has died', async () => {
    const folder = tempFolder()
    writeFileSync(join(folder, `${spawnSync(process.execPath, ['-v']).pid}.x@${hostname()}`), '')
    await takeLock(folder, AT_ONCE)
    expect(readdirSync(folder)).toHaveLength(1)
  })

  it("is another machine's until that falls silent", async () => {
    const folder = tempFolder()
    const theirs = join(folder, '1.x@another-machine')
    writeFileSync(theirs, '')
    await expect(takeLock(folder, AT_ONCE)).rejects.toThrow('another-machine')
    utimesSync(theirs, 1000, 1000)
    await expect(takeLock(folder, AT_ONCE)).resolves.toContain(folder)
  })
})
