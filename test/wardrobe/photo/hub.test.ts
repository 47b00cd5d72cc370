import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { DINO, hubFile, hubWeights } from '../../../src/wardrobe/perception/hub'
import { loadNetworks } from '../../../src/wardrobe/perception/networks'
import { serveOnLoopback } from '../../helpers/image-services'
import { hasSharedData } from '../../helpers/shared-data'
import { tempFolder } from '../../helpers/temp-folder'

afterEach(() => void vi.unstubAllEnvs())

/** A hub on loopback whose requests the test answers itself, and an empty models folder. */
async function useHub(folder = tempFolder()) {
  const { url, server } = await serveOnLoopback()
  vi.stubEnv('HF_ENDPOINT', url)
  vi.stubEnv('GARMENT_MODELS', folder)
  server.removeAllListeners('request')
  return { folder, server, nextResponse: async () => (await once(server, 'request'))[1] }
}

describe('the download of a model', () => {
  it('stops on a cancel, and begins again for a job that was waiting for it', async () => {
    const { folder, nextResponse } = await useHub()
    const cancel = new AbortController()
    const [cancelled, waiting] = [loadNetworks(cancel.signal), loadNetworks()].map((job) => job.catch((error) => error))
    const first = await nextResponse()
    first.write('The start.')
    const second = nextResponse()
    cancel.abort()
    await once(first, 'close')
    expect((await cancelled).name).toBe('AbortError')
    ;(await second).writeHead(404).end()
    expect((await waiting).message).toContain('HTTP 404')
    expect(readdirSync(folder)).toEqual([])
  })

  it('gives up on an answer that never ends', async () => {
    const { nextResponse } = await useHub()
    const pending = hubFile(DINO)
    ;(await nextResponse()).write(Buffer.alloc(90_000_000))
    await expect(pending).rejects.toThrow('a larger file came')
  })

  it('takes only the stretches that it needs, and reads them from a whole file too', async () => {
    const header = JSON.stringify({ text: { data_offsets: [0, 8] }, vision: { data_offsets: [8, 16] } })
    const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer)
    const file = Buffer.concat([length, Buffer.from(header), Buffer.from(Float32Array.of(1, 2, 3, 4).buffer)])
    const ranges = [
      [0, file.length - 16],
      [file.length - 8, file.length],
    ]
    const needed = Buffer.concat(ranges.map((range) => file.subarray(...range)))
    const { folder, server } = await useHub()
    server.on('request', ({ headers }, response) => {
      const [first, last] = headers.range.match(/\d+/g).map(Number)
      response.writeHead(206).end(file.subarray(first, last + 1))
    })
    const model = { ...DINO, ranges, sha256: createHash('sha256').update(needed).digest('hex') }
    expect([...(await hubWeights(model))('vision')]).toEqual([3, 4])
    expect(statSync(join(folder, DINO.file)).size).toBe(file.length - 8)
    writeFileSync(join(folder, DINO.file), file)
    server.removeAllListeners('request')
    expect([...(await hubWeights(model))('vision')]).toEqual([3, 4])
  })

  it.skipIf(!hasSharedData)('is used when it cannot be saved', async () => {
    const weights = await hubFile(DINO)
    const notAFolder = join(tempFolder(), 'models')
    writeFileSync(notAFolder, '')
    const { nextResponse } = await useHub(notAFolder)
    const pending = hubFile(DINO)
    ;(await nextResponse()).end(weights)
    expect((await pending).equals(weights)).toBe(true)
  })
})
