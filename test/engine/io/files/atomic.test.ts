import fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { removeUnfinished, writeAtomic } from '../../../../src/engine/io/files/atomic'
import { hashBytes, hashFile } from '../../../../src/engine/io/files/hash'
import { tempFolder } from '../../../helpers/temp-folder'

const refuse = (code) => () => {
  throw Object.assign(new Error(code), { code })
}

function folderWithFile() {
  const folder = tempFolder()
  fs.writeFileSync(join(folder, 'a.glb'), 'old')
  return { folder, file: join(folder, 'a.glb') }
}

afterEach(() => {
  vi.restoreAllMocks()
  vi.useRealTimers()
})

describe('writeAtomic', () => {
  it.each([3, 3_000_000])('writes %i bytes into a new folder', async (size) => {
    const [file, data] = [join(tempFolder(), 'new', 'a.glb'), new Uint8Array(size).fill(7)]
    await writeAtomic(file, data)
    expect(await hashFile(file)).toBe(hashBytes(data))
  })

  it.each([
    ['writeFileSync', 'ENOSPC', 'The disk is full'],
    ['openSync', 'EACCES', 'read-only'],
    ['rename', 'EBUSY', 'Another program has the file open'],
  ])('keeps the old file when %s meets %s', async (call, code, message) => {
    const { folder, file } = folderWithFile()
    vi.useFakeTimers()
    vi.spyOn(call === 'rename' ? fs.promises : fs, call).mockImplementation(refuse(code))
    const outcome = writeAtomic(file, 'new', { durable: false }).catch((error) => error)
    await vi.runAllTimersAsync()
    vi.restoreAllMocks()
    expect((await outcome).problem).toMatchObject({ file, message: expect.stringContaining(message) })
    expect([fs.readdirSync(folder), fs.readFileSync(file, 'utf8')]).toEqual([['a.glb'], 'old'])
  })

  it('outlasts a virus scanner that holds the file for a moment', async () => {
    const { file } = folderWithFile()
    vi.spyOn(fs.promises, 'rename').mockImplementationOnce(refuse('EPERM')).mockImplementationOnce(refuse('EBUSY'))
    await writeAtomic(file, 'new')
    expect(fs.readFileSync(file, 'utf8')).toBe('new')
  })

  it('says when a file stands where its folder should', async () => {
    const { file } = folderWithFile()
    await expect(writeAtomic(join(file, 'b.glb'), 'new')).rejects.toThrow('A file is where a folder is needed')
  })

  it('clears away only its own unfinished files', async () => {
    const { folder } = folderWithFile()
    for (const name of ['.a.glb.12-0-3.tmp', '.b.glb.12-0-4.tmp', 'notes.tmp']) fs.writeFileSync(join(folder, name), '')
    await removeUnfinished(folder, 'a.glb')
    expect(fs.readdirSync(folder).sort()).toEqual(['.b.glb.12-0-4.tmp', 'a.glb', 'notes.tmp'])
  })
})
