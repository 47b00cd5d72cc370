import { once } from 'node:events'
import { readdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { encodePng } from '../../src/engine/core/image/image'
import { readImage } from '../../src/engine/io/image/read-image'
import { runCli } from '../helpers/cli'
import { withDyedTop } from '../helpers/dyed-top'
import { dataPath, hasSharedData } from '../helpers/shared-data'
import { tempFolder } from '../helpers/temp-folder'

describe.skipIf(!hasSharedData)('garment wardrobe check', () => {
  it('writes an allowed result, and nothing for one that shows another item', async () => {
    const folder = tempFolder()
    const [photo, result] = [dataPath('photos', 'body-a-front.jpg'), join(folder, 'green.png')]
    writeFileSync(result, await encodePng(await withDyedTop(await readImage(photo))))
    const check = (item) =>
      runCli(['wardrobe', 'check', '--photo', photo, '--item', `top=${item}`, '--result', result, '--out', folder])
    expect(await check(dataPath('photos', 'garment-shirt-white.jpg'))).toMatchObject({ code: 2 })
    expect(readdirSync(folder)).toEqual(['green.png'])
    expect(await check(result)).toMatchObject({ code: 0 })
    expect(readdirSync(folder).sort()).toEqual(['green.png', 'green_verified.png'])
  })

  it('passes nothing and keeps nothing when another file comes in place of its model', async () => {
    const hub = createServer((_, response) => response.end('Sign in to this network.')).listen(0, '127.0.0.1')
    onTestFinished(() => void hub.close())
    await once(hub, 'listening')
    const folder = tempFolder()
    const photo = dataPath('photos', 'body-a-front.jpg')
    const item = `shirt=${dataPath('photos', 'garment-shirt-white.jpg')}`
    const HF_ENDPOINT = `http://127.0.0.1:${(hub.address() as AddressInfo).port}`
    const run = await runCli(
      ['wardrobe', 'check', '--photo', photo, '--item', item, '--result', photo, '--out', folder],
      {
        env: { HF_ENDPOINT, GARMENT_MODELS: folder, GARMENT_USER_DATA: folder },
      },
    )
    expect(run).toMatchObject({ code: 3, stderr: expect.stringContaining('without the DINOv2 model') })
    expect(readdirSync(folder)).toEqual([])
  })
})
