/** Runs against a real ComfyUI that has nothing else to do, at the address in `GARMENT_TEST_COMFYUI`. It needs no model. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { painted } from '../../../bench/verifier/candidates'
import { itemOf } from '../../../bench/verifier/scenes'
import { createPhotoEditor } from '../../../src/wardrobe/editors/photo/create-editor'
import { shrink } from '../../../src/wardrobe/perception/raster'
import { maskWhere } from '../../../src/wardrobe/perception/regions'
import { tempFolder } from '../../helpers/temp-folder'

const baseUrl = process.env.GARMENT_TEST_COMFYUI
const size = { width: 200, height: 300 }
const base = painted({ ...size, data: new Uint8Array(200 * 300 * 4).fill(255) }, ({ x, y }) => [0, x, y / 2])
const mask = maskWhere(size, (_, x, y) => x >= 40 && x < 120 && y >= 60 && y < 120)
const items = [{ item: itemOf('top', 'Tee'), images: [painted(base, () => [255, 0, 0])], region: mask }]

const node = (class_type, inputs, title = '') => ({ class_type, inputs, _meta: { title } })
const composite = { destination: ['1', 0], source: ['2', 0], mask: ['1', 1], x: 0, y: 0, resize_source: true }
/** Lays the product picture over the photo, through the mask. */
const PASTE = {
  1: node('LoadImage', { image: '' }, 'person'),
  2: node('LoadImage', { image: '' }, 'garment'),
  3: node('ImageCompositeMasked', composite),
  4: node('PreviewImage', { images: ['3', 0] }, 'result'),
}

async function edit(workflow, signal) {
  const workflowPath = workflow && join(tempFolder(), 'flow.json')
  if (workflow) writeFileSync(workflowPath, JSON.stringify(workflow))
  const settings = { id: 'comfyui', model: 'absent.safetensors', baseUrl, timeoutSeconds: 100, workflowPath }
  return (await createPhotoEditor(settings)).edit({
    instruction: 'Change the top.',
    base,
    mask,
    faces: [],
    items,
    signal,
  })
}
const ask = async (route) => (await fetch(`${baseUrl}/${route}`)).json()

describe.skipIf(!baseUrl)('a real ComfyUI', () => {
  it('edits the masked area alone, and keeps no history', async () => {
    const images = await edit(PASTE)
    const dressed = painted(base, (_, pixel) => mask.data[pixel] > 0 && [255, 0, 0])
    const [got, expected] = [images[0], dressed].map((image) => shrink(image, { width: 5, height: 5 }).data)
    expect(images).toHaveLength(1)
    expect(Math.max(...got.map((level, at) => Math.abs(level - expected[at])))).toBeLessThan(10)
    expect(await ask('history')).toEqual({})
  })

  it.each([
    ['a model that it lacks', undefined, 'absent.safetensors'],
    ['a node that it lacks', { ...PASTE, 5: node('TryOn', {}) }, 'TryOn'],
    ['one broken output of several', { ...PASTE, 5: node('PreviewImage', {}) }, 'Required input is missing'],
  ])('names %s', (_, workflow, words) =>
    expect(edit(workflow)).rejects.toMatchObject({
      refusal: { message: 'ComfyUI rejected the workflow.', details: expect.stringContaining(words) },
    }),
  )

  it('stops a running job on a cancel, and keeps no history', async () => {
    const slow = { ...PASTE, 4: node('PreviewImage', { images: ['60', 0] }, 'result'), 10: PASTE[3] }
    for (let id = 11; id <= 60; id++)
      slow[id] = node('ImageBlur', { image: [`${id - 1}`, 0], blur_radius: 4, sigma: 1 })
    const cancel = new AbortController()
    await expect.poll(async () => (await ask('queue')).queue_running).toEqual([])
    const pending = edit(slow, cancel.signal).catch((error) => error)
    await expect.poll(async () => (await ask('queue')).queue_running, { timeout: 20_000 }).toHaveLength(1)
    cancel.abort()
    expect((await pending).name).toBe('AbortError')
    expect([await ask('queue'), await ask('history')]).toEqual([{ queue_running: [], queue_pending: [] }, {}])
  })
})
